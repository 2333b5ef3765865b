// Validates the options of `prebundle`, and derives the options of its two builds.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { toDirectoryUrl } = require('./manifest.js')

/** @import { BuildOptions, Plugin } from '../../index.js' */
/** @import { BundleOptions, PrebundleOptions } from './types.js' */
/** @typedef {'scan' | 'bundle'} Phase */
/**
 * @typedef {object} DevServer The integration with a server that resolves imports and serves the unbundled ones.
 * @property {(phase: Phase) => Promise<BuildOptions>} getBuildOptions Defaults for `bundleOptions`. Its plugins run first.
 * @property {(phase: Phase) => Plugin[]} getResolvers Plugins that run after the user's, and depend only on `cacheKey`.
 * @property {unknown} cacheKey
 * @property {RegExp} entryFilter Matches the files that can be dependencies.
 */
/**
 * @typedef {Required<Omit<PrebundleOptions, keyof BundleOptions | 'pluginCacheKey'>>
 *   & { pluginCacheKey?: string, bundleOptions: BundleOptions, server?: DevServer }} Settings
 */
/** @typedef {{ options: BuildOptions, serverPlugins: Plugin[], userPlugins: Plugin[], resolvers: Plugin[] }} BuildConfig */

const BUNDLE_OPTIONS = [
  'alias',
  'conditions',
  'define',
  'jsx',
  'jsxDev',
  'jsxImportSource',
  'keepNames',
  'loader',
  'mainFields',
  'minify',
  'plugins',
  'preserveSymlinks',
  'resolveExtensions',
  'sourcemap',
  'supported',
  'target',
]

/** @param {unknown} value */
const isString = value => typeof value === 'string'
/** @param {unknown} value */
const isStrings = value => Array.isArray(value) && value.every(isString)

/** @type {Record<string, [expected: string, test: (value: any) => boolean]>} */
const OPTION_VALIDATORS = {
  root: [
    'the path of a directory',
    value => isString(value) && !!fs.statSync(value, { throwIfNoEntry: false })?.isDirectory(),
  ],
  entries: ['an array of strings', isStrings],
  include: [
    'an array of strings or of { specifier, resolveDir }',
    value =>
      Array.isArray(value) && value.every(item => isString(item) || isStrings([item?.specifier, item?.resolveDir])),
  ],
  exclude: ['an array of strings', isStrings],
  cacheDir: ['a string', isString],
  base: ['a string', isString],
  pluginCacheKey: ['a string', isString],
  force: ['a boolean', value => typeof value === 'boolean'],
  linked: ['"bundle" or "source"', value => value === 'bundle' || value === 'source'],
  assets: ['"bundle" or "external"', value => value === 'bundle' || value === 'external'],
  namedExports: [
    'false or an object of string arrays',
    value => value === false || (value === Object(value) && Object.values(value).every(isStrings)),
  ],
}

/**
 * @param {PrebundleOptions} options
 * @returns {Settings}
 */
function normalizeOptions(options) {
  if (options !== Object(options)) throw new Error('The options must be an object')
  if (!Array.isArray(options.plugins ?? [])) throw new Error('"plugins" must be an array')
  const definedOptions = Object.entries(options).filter(([, value]) => value !== undefined)
  for (const [name, value] of definedOptions.filter(([name]) => !BUNDLE_OPTIONS.includes(name))) {
    if (!Object.hasOwn(OPTION_VALIDATORS, name)) throw new Error(`Invalid option in prebundle() call: "${name}"`)
    const [expected, test] = OPTION_VALIDATORS[name]
    if (!test(value)) throw new Error(`"${name}" must be ${expected}`)
  }
  const root = fs.realpathSync(options.root ?? '.')
  const cacheDir = path.resolve(root, options.cacheDir ?? 'node_modules/.rbundle')
  return {
    root,
    cacheDir,
    base: (options.base ?? toDirectoryUrl(path.relative(root, cacheDir))).replace(/\/?$/, '/'),
    entries: options.entries ?? fs.readdirSync(root).filter(name => name.endsWith('.html')),
    include: options.include ?? [],
    exclude: options.exclude ?? [],
    pluginCacheKey: options.pluginCacheKey,
    force: options.force ?? false,
    linked: options.linked ?? 'bundle',
    assets: options.assets ?? 'bundle',
    namedExports: options.namedExports ?? {},
    // In a fixed order, because they are part of the cache key.
    bundleOptions: Object.fromEntries(BUNDLE_OPTIONS.flatMap(name => definedOptions.filter(([key]) => key === name))),
  }
}

/**
 * @param {Settings} settings
 * @param {Phase} phase
 * @returns {Promise<BuildConfig>}
 */
async function getBuildConfig({ bundleOptions, server }, phase) {
  const { plugins: serverPlugins = [], ...defaults } = (await server?.getBuildOptions(phase)) ?? {}
  const { plugins: userPlugins = [], ...overrides } = bundleOptions
  const options = { ...defaults, ...overrides }
  for (const name of /** @type {const} */ (['alias', 'define', 'loader', 'supported'])) {
    if (defaults[name]) Object.assign(options, { [name]: { ...defaults[name], ...overrides[name] } })
  }
  // The dev server expands `import.meta.glob`, and the compiler leaves a call alone if `define` names it.
  // An invalid `define` is passed on, so that the build reports it.
  const { define = {} } = options
  if (define === Object(define)) options.define = { 'import.meta.glob': 'import.meta.glob', ...define }
  return { options, serverPlugins, userPlugins, resolvers: server?.getResolvers(phase) ?? [] }
}

module.exports = { getBuildConfig, normalizeOptions }
