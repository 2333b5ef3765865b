// Applies the defaults of an app, which is a build with an HTML page among its entry points.
'use strict'

const { isObject } = require('../api/validation.js')

/** @import { BuildOptions } from '../../index.js' */

const HASHED_NAMES = 'assets/[name]-[hash]'

/**
 * Accepts options that have not been validated.
 * @param {BuildOptions} options
 */
function isApp(options) {
  const entryPoints = options?.entryPoints
  if (typeof entryPoints !== 'object' || entryPoints === null || options.loader?.['.html'] !== undefined) return false
  return Object.values(entryPoints).some(entry => {
    const input = typeof entry === 'string' ? entry : entry?.in
    return typeof input === 'string' && input.endsWith('.html')
  })
}

/**
 * Merges a map option over its `defaults`. Returns a value of another type unchanged, for validation to reject.
 * @type {<T>(defaults: Record<string, T>, value: Record<string, T> | undefined) => Record<string, T>}
 */
const mergeMap = (defaults, value) => (value === undefined || isObject(value) ? { ...defaults, ...value } : value)

/** @type {(options: BuildOptions) => BuildOptions} */
function applyPageDefaults(options) {
  const hasOutfile = options.outfile !== undefined
  /** @type {BuildOptions} */
  const defaults = {
    assetNames: HASHED_NAMES,
    bundle: true,
    chunkNames: HASHED_NAMES,
    entryNames: HASHED_NAMES,
    format: 'esm',
    jsx: options.jsxFactory || options.jsxFragment ? undefined : 'automatic',
    // Otherwise a package that is both imported and required is bundled from its larger CommonJS files.
    mainFields: ['browser', 'module', 'main'],
    outdir: hasOutfile ? undefined : 'dist',
    publicDir: 'public',
    publicPath: '/',
    splitting: (options.format ?? 'esm') === 'esm',
  }
  // The spread keeps symbol keys, such as the one through which `rbundle build` receives the output files.
  const missingDefaults = Object.entries(defaults).filter(([name]) => Reflect.get(options, name) === undefined)
  /** @type {BuildOptions} */
  const result = { ...options, ...Object.fromEntries(missingDefaults) }
  const { ASSET_EXTENSIONS } = require('./extensions.js')
  const assetLoaders = Object.fromEntries(ASSET_EXTENSIONS.map(extension => [extension, 'file']))
  result.loader = mergeMap(/** @type {Record<string, 'file'>} */ (assetLoaders), options.loader)
  // As a prefix, `./` would be wrong in every file below the output directory.
  if (result.publicPath === './' || result.publicPath === '.') result.publicPath = ''

  const { plugins = [] } = options
  if (Array.isArray(plugins)) {
    // A plugin of the same name replaces the built-in one, which also makes this function idempotent.
    const stylePlugins = require('./styles.js').createStylePlugins(options)
    result.plugins = [...plugins, ...stylePlugins.filter(({ name }) => !plugins.some(plugin => plugin?.name === name))]
  }
  return result
}

/**
 * Returns `options` with the defaults of an app, without modifying it. Without a page, `mode` and `envPrefix` only
 * define `import.meta.env`.
 * @param {BuildOptions} options
 * @returns {BuildOptions}
 */
function applyAppDefaults(options) {
  const hasPages = isApp(options)
  if (!hasPages && options?.mode === undefined && options?.envPrefix === undefined) return options
  const result = hasPages ? applyPageDefaults(options) : { ...options }
  result.define = mergeMap(require('./env.js').createEnvDefines(result), options.define)
  return result
}

/**
 * As `applyAppDefaults`, for `buildSync`, which cannot run the plugins for Sass and PostCSS.
 * @param {BuildOptions} options
 * @returns {BuildOptions}
 */
function applySyncAppDefaults(options) {
  const result = applyAppDefaults(options)
  if (result?.plugins === options?.plugins) return result
  if (result.plugins?.some(plugin => plugin?.name === 'postcss')) {
    throw new Error('Cannot run the PostCSS configuration of this app in "buildSync"; use "build"')
  }
  return { ...result, plugins: options.plugins }
}

/** @type {(options: BuildOptions) => string[]} The `.env` files that `options` would read, whether or not they exist. */
const listEnvFiles = options => require('./env.js').listEnvFiles(options)

module.exports = { applyAppDefaults, applySyncAppDefaults, isApp, listEnvFiles }
