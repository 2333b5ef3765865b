// Reads a PostCSS configuration file, and instantiates its plugins.
'use strict'

const { createRequire } = require('node:module')
const path = require('node:path')
const { pathToFileURL } = require('node:url')
const { SetupError, readJson, requireProjectPackage } = require('./packages.js')

/**
 * @typedef {object} PostcssConfig
 * @property {any} postcss The project's `postcss` package.
 * @property {any[]} plugins
 * @property {{ parser?: unknown, stringifier?: unknown, syntax?: unknown }} syntaxOptions
 */

/** @type {(configPath: string, version: number) => Promise<any>} */
async function readConfigFile(configPath, version) {
  if (/\.[cm]?[jt]s$/.test(configPath)) {
    // Node caches a CommonJS module by its path, and an ES module by its URL.
    const requireFromConfig = createRequire(configPath)
    delete requireFromConfig.cache[requireFromConfig.resolve(configPath)]
    const namespace = await import(`${pathToFileURL(configPath)}?version=${version}`)
    return 'default' in namespace ? namespace.default : namespace
  }
  try {
    const json = readJson(configPath)
    return path.basename(configPath) === 'package.json' ? json.postcss : json
  } catch (/** @type {any} */ error) {
    throw new SetupError(`Cannot read ${path.basename(configPath)} as JSON (YAML is not supported): ${error.message}`)
  }
}

/**
 * @param {string} configPath
 * @param {number} version Changes when the file does.
 * @param {string} mode
 * @returns {Promise<PostcssConfig>}
 */
async function loadPostcssConfig(configPath, version, mode) {
  const configName = path.basename(configPath)
  /** @param {string} packageName */
  function requirePackage(packageName) {
    const exported = requireProjectPackage([packageName], [configPath], `The PostCSS configuration in ${configName}`)
    return exported.default ?? exported
  }

  const postcss = requirePackage('postcss')
  const exported = await readConfigFile(configPath, version)
  const config = await (typeof exported === 'function'
    ? exported({ env: mode, cwd: path.dirname(configPath) })
    : exported)
  if (typeof config !== 'object' || !config) throw new SetupError(`${configName} must export an object or a function`)

  const plugins = []
  const declarations = Array.isArray(config.plugins) ? config.plugins : Object.entries(config.plugins ?? {})
  for (const declaration of declarations) {
    const [plugin, options] = Array.isArray(declaration) ? declaration : [declaration]
    if (!plugin || options === false) continue
    const loadedPlugin = typeof plugin === 'string' ? requirePackage(plugin) : plugin
    const hasOptions = typeof options === 'object' && Object.keys(options ?? {}).length > 0
    plugins.push(hasOptions ? loadedPlugin(options) : loadedPlugin)
  }
  const syntaxEntries = ['parser', 'stringifier', 'syntax'].map(name => {
    return [name, typeof config[name] === 'string' ? requirePackage(config[name]) : config[name]]
  })
  // The processor normalizes each plugin to an object with its name.
  return { postcss, plugins: postcss(plugins).plugins, syntaxOptions: Object.fromEntries(syntaxEntries) }
}

module.exports = { loadPostcssConfig }
