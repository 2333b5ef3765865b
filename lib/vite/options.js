// Turns Vite's configuration into the arguments of `runPrebundle`.
'use strict'

const path = require('node:path')
const { createAlternation } = require('../prebundle/specifiers.js')
const { createResolverPlugin, unknownExtensionsPlugin } = require('./resolver.js')
const { convertRolldownOptions } = require('./rolldown/options.js')
const { createScanPlugin, findEntries } = require('./scan.js')

/** @import { DevEnvironment, Rolldown } from 'vite8' with { 'resolution-mode': 'import' } */
/** @import { BuildOptions } from '../../index.js' */
/** @import { DevServer, Phase } from '../prebundle/options.js' */
/** @import { PrebundleOptions } from '../prebundle/types.js' */
/** @typedef {NonNullable<Parameters<typeof import('./types.js')>[0]>} PluginOptions */
/**
 * @typedef {object} Host
 * @property {DevEnvironment} environment
 * @property {PluginOptions} overrides
 * @property {string} cacheDir
 * @property {RegExp} entryFilter
 * @property {Rolldown.PluginContext} [viteContext] The `this` of a Vite plugin's hook, from `buildStart` on.
 */

// Vite's optimizer compiles for these whatever `build.target` is, and does not export them.
const VITE_7_TARGET = ['chrome107', 'edge107', 'firefox104', 'safari16']
const VITE_8_TARGET = ['chrome111', 'edge111', 'firefox114', 'safari16.4', 'ios16.4']

/** For relative imports. Unlike in `resolve.extensions`, `.mjs` is not first: `require('./a')` must find `a.js`. */
const RESOLVE_EXTENSIONS = ['.tsx', '.ts', '.jsx', '.js', '.json']

/**
 * @param {DevEnvironment} environment
 * @param {PluginOptions} overrides
 * @returns {Host}
 */
function createHost(environment, overrides) {
  const { cacheDir, optimizeDeps } = environment.config
  const entryFilter = new RegExp(`(?:\\.[cm]?[jt]s|${createAlternation(optimizeDeps.extensions ?? [])})$`)
  return { environment, overrides, cacheDir: path.join(cacheDir, 'rbundle'), entryFilter }
}

/**
 * @param {Host} host
 * @param {Phase} phase
 * @returns {Promise<BuildOptions>}
 */
async function getBuildOptions(host, phase) {
  const { optimizeDeps, resolve, mode, isProduction, keepProcessEnv, build, tsconfig } = host.environment.config
  const usesRolldown = 'rolldownOptions' in build
  const definedOptions = usesRolldown
    ? await convertRolldownOptions(host, phase)
    : /** @type {BuildOptions} */ (optimizeDeps.esbuildOptions ?? {})
  const modeCondition = isProduction ? 'production' : 'development'
  const nodeEnv = keepProcessEnv ? 'process.env.NODE_ENV' : JSON.stringify(process.env.NODE_ENV || mode)
  const scriptExtensions = (optimizeDeps.extensions ?? []).filter(extension => !/\.[cm]?[jt]sx?$/.test(extension))
  // An alias's `customResolver` is code, so it has to count as a plugin for the cache.
  const customResolvers = resolve.alias
    .filter(alias => alias.customResolver)
    .map(({ find }) => ({ name: `alias ${find}`, setup() {} }))
  return {
    target: usesRolldown ? VITE_8_TARGET : VITE_7_TARGET,
    jsx: usesRolldown ? 'automatic' : 'transform',
    jsxDev: !isProduction,
    preserveSymlinks: resolve.preserveSymlinks,
    ...definedOptions,
    ...(tsconfig && { tsconfig }),
    conditions: resolve.conditions.map(condition =>
      condition === 'development|production' ? modeCondition : condition,
    ),
    mainFields: [...resolve.mainFields, 'main'],
    resolveExtensions: [
      ...new Set([...(definedOptions.resolveExtensions ?? RESOLVE_EXTENSIONS), ...resolve.extensions]),
    ],
    define: { 'process.env.NODE_ENV': nodeEnv, ...definedOptions.define },
    // Vite appends a version query to each import, so a preload without it would fetch the chunk twice.
    supported: { 'module-preload': false, ...definedOptions.supported },
    loader: {
      '.js': 'jsx',
      // A computed `require` can match a declaration file.
      '.d.ts': 'empty',
      ...Object.fromEntries(scriptExtensions.map(extension => [extension, 'js'])),
      ...definedOptions.loader,
    },
    plugins: [...(definedOptions.plugins ?? []), ...customResolvers],
  }
}

/**
 * @param {Host} host
 * @returns {DevServer}
 */
const createDevServer = host => ({
  getBuildOptions: phase => getBuildOptions(host, phase),
  getResolvers: phase =>
    phase === 'scan' ? [createScanPlugin(host)] : [createResolverPlugin(host), unknownExtensionsPlugin],
  cacheKey: [host.viteContext?.meta.viteVersion, host.environment.config.resolve, host.entryFilter],
  entryFilter: host.entryFilter,
})

/**
 * @param {Host} host
 * @returns {Promise<PrebundleOptions>}
 */
async function getPrebundleOptions({ environment, overrides, cacheDir }) {
  const { root, optimizeDeps } = environment.config
  return {
    root: path.resolve(root),
    cacheDir,
    entries: await findEntries(environment),
    include: optimizeDeps.include,
    exclude: optimizeDeps.exclude,
    // Vite serves linked packages and assets itself, and rewrites named imports from CommonJS.
    linked: 'source',
    assets: 'external',
    namedExports: false,
    ...overrides,
  }
}

module.exports = { createDevServer, createHost, getPrebundleOptions }
