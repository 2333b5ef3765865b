// Reads the hooks of Rolldown plugins: their object form, order and filters.
'use strict'

const path = require('node:path')
const { toPosix } = require('../../prebundle/specifiers.js')
const { UnsupportedError } = require('./unsupported.js')

/** @import { Rolldown } from 'vite8' with { 'resolution-mode': 'import' } */
/** @typedef {string | RegExp} Pattern */
/**
 * @typedef {object} Hook
 * @property {Rolldown.Plugin} plugin
 * @property {any} handler A function; for `banner` and its like, also a string.
 * @property {(id: string, code?: string, moduleType?: string) => boolean} isMatch
 */

/** These need Rolldown's module graph or chunks. */
const UNSUPPORTED_HOOKS = [
  'augmentChunkHash',
  'generateBundle',
  'moduleParsed',
  'outputOptions',
  'renderBundle',
  'renderChunk',
  'renderError',
  'renderStart',
  'resolveDynamicImport',
  'resolveFileUrl',
  'writeBundle',
]

/**
 * Flattens nested arrays and promises, and drops falsy items.
 * @param {unknown} option
 * @returns {Promise<Rolldown.Plugin[]>}
 */
async function flattenPlugins(option) {
  const value = await option
  if (!Array.isArray(value)) return value ? [/** @type {Rolldown.Plugin} */ (value)] : []
  return (await Promise.all(value.map(flattenPlugins))).flat()
}

/** @param {Rolldown.Plugin} plugin */
function validatePlugin(plugin) {
  if (plugin.name?.startsWith('builtin:')) throw new UnsupportedError(`Rolldown's native plugin "${plugin.name}"`)
  const hookName = UNSUPPORTED_HOOKS.find(name => Reflect.get(plugin, name))
  if (hookName) throw new UnsupportedError(`the ${hookName} hook of the optimizer plugin "${plugin.name}"`)
}

/**
 * @param {any} filter A pattern, an array of them, or `{ include, exclude }`.
 * @param {(pattern: string) => (text: string) => boolean} compileString
 * @returns {(text: string) => boolean}
 */
function compileFilter(filter, compileString) {
  const { include = [], exclude = [] } = filter?.include || filter?.exclude ? filter : { include: filter }
  /** @type {(pattern: Pattern) => (text: string) => boolean} */
  const compilePattern = pattern =>
    typeof pattern === 'string' ? compileString(pattern) : text => text.search(pattern) >= 0
  const [included, excluded] = [include, exclude].map(patterns => [patterns].flat().map(compilePattern))
  return text =>
    !excluded.some(isMatch => isMatch(text)) && (!included.length || included.some(isMatch => isMatch(text)))
}

/** @param {string} pattern */
const compileGlob = pattern =>
  require('picomatch')(pattern.startsWith('**') ? pattern : toPosix(path.resolve(pattern)), { dot: true })

/**
 * The hooks called `name`, in the order in which they run.
 * @param {Rolldown.Plugin[]} plugins
 * @param {keyof Rolldown.Plugin} name
 * @returns {Hook[]}
 */
function getHooks(plugins, name) {
  const hooks = plugins
    .filter(plugin => plugin[name])
    .map(plugin => {
      const {
        handler,
        order,
        filter = {},
      } = typeof plugin[name] === 'object' ? plugin[name] : { handler: plugin[name], order: null }
      if (Array.isArray(filter))
        throw new UnsupportedError(`the filter expressions of the optimizer plugin "${plugin.name}"`)
      const matchesId = compileFilter(filter.id, compileGlob)
      const matchesCode = compileFilter(filter.code, pattern => code => code.includes(pattern))
      const matchesType = compileFilter(filter.moduleType, pattern => moduleType => moduleType === pattern)
      /** @type {Hook['isMatch']} */
      const isMatch = (id, code = '', moduleType = '') =>
        matchesId(toPosix(id)) && matchesType(moduleType) && matchesCode(code)
      return { plugin, handler, isMatch, rank: order === 'pre' ? -1 : order === 'post' ? 1 : 0 }
    })
  return hooks.sort((a, b) => a.rank - b.rank)
}

module.exports = { flattenPlugins, getHooks, validatePlugin }
