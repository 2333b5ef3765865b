// rbundle's API with esbuild's `version`, which tools compare to detect features.
'use strict'

const rbundle = require('rbundle')

/** @import { BuildOptions, Plugin } from 'rbundle' */

/** @type {(plugin: Plugin) => Plugin} An invalid `plugin` is returned unchanged, for rbundle to report. */
function bindPlugin(plugin) {
  if (typeof plugin?.setup !== 'function') return plugin
  return { ...plugin, name: plugin.name, setup: build => plugin.setup({ ...build, esbuild: module.exports }) }
}

/** @type {(options: BuildOptions) => BuildOptions} Makes this module the `build.esbuild` of each plugin. */
function bindPlugins(options) {
  return Array.isArray(options?.plugins) ? { ...options, plugins: options.plugins.map(bindPlugin) } : options
}

// One assignment for each export, so that Node's CommonJS lexer supports `import { build } from 'esbuild'`.
Object.defineProperty(exports, '__esModule', { value: true })
exports.analyzeMetafile = rbundle.analyzeMetafile
exports.analyzeMetafileSync = rbundle.analyzeMetafileSync
exports.build = /** @param {BuildOptions} options */ options => rbundle.build(bindPlugins(options))
exports.buildSync = rbundle.buildSync
exports.context = /** @param {BuildOptions} options */ options => rbundle.context(bindPlugins(options))
exports.default = exports
exports.defineConfig = rbundle.defineConfig
exports.formatMessages = rbundle.formatMessages
exports.formatMessagesSync = rbundle.formatMessagesSync
exports.initialize = rbundle.initialize
exports.stop = rbundle.stop
exports.transform = rbundle.transform
exports.transformSync = rbundle.transformSync
exports.version = require('../package.json').version
