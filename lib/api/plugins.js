// Runs the `setup` function of each plugin, and stores the callbacks that it registers.
'use strict'

const { printBackgroundError } = require('./background-errors.js')
const { isObject, toJson, validateObject } = require('./validation.js')

/** @import { BuildOptions, PluginBuild } from '../../index.js' */

/** @typedef {'onStart' | 'onResolve' | 'onLoad' | 'onTransform' | 'onEnd' | 'onDispose'} HookKind */
/** @typedef {Record<HookKind, Hook[]>} Hooks In registration order. */

/**
 * @typedef {object} Hook A registered callback.
 * @property {HookKind} kind
 * @property {string} pluginName
 * @property {(argument?: any) => unknown} callback
 * @property {Error} callSite Holds the stack trace of the registration.
 * @property {string} errorContext Identifies the callback's result in a validation error.
 * @property {[source: string, flags: string]} [filter]
 * @property {string} [namespace]
 */

class PluginRegistry {
  /** @type {Hooks} */
  hooks = { onStart: [], onResolve: [], onLoad: [], onTransform: [], onEnd: [], onDispose: [] }

  /** The name of the plugin whose `setup` is running. An exception is attributed to that plugin. */
  currentPluginName = ''

  /**
   * Implements `build.resolve`. `Session` replaces it after setup, and `dispose` replaces it again.
   * @type {(path: unknown, options: unknown, pluginName: string) => ReturnType<PluginBuild['resolve']>}
   */
  resolvePath = () => {
    throw new Error('Cannot call "resolve" before plugin setup has completed')
  }

  /**
   * @param {BuildOptions} options Plugins may modify this object.
   * @param {PluginBuild['esbuild']} api
   */
  async setUpPlugins(options, api) {
    const plugins = options?.plugins
    // `encodeBuildOptions` reports a value of another type.
    if (!Array.isArray(plugins)) return
    for (const [index, plugin] of [...plugins].entries()) {
      if (!isObject(plugin)) throw new TypeError(`Plugin at index ${index} must be an object`)
      const { name } = plugin
      if (typeof name !== 'string' || !name) throw new TypeError(`Plugin at index ${index} is missing a name`)
      this.currentPluginName = name
      if (typeof plugin.setup !== 'function') throw new TypeError('Plugin is missing a setup function')
      validateObject(plugin, { name: 'string', setup: 'function' }, `on plugin ${JSON.stringify(name)}`)
      await plugin.setup(this.#createPluginBuild(name, options, api))
      this.currentPluginName = ''
    }
  }

  /**
   * @param {string} pluginName
   * @param {BuildOptions} initialOptions
   * @param {PluginBuild['esbuild']} esbuild
   * @returns {PluginBuild}
   */
  #createPluginBuild(pluginName, initialOptions, esbuild) {
    const quotedName = JSON.stringify(pluginName)
    /** @type {(kind: HookKind, callback: Hook['callback'], filterOptions?: object) => void} */
    const addHook = (kind, callback, filterOptions) => {
      if (typeof callback !== 'function') throw new TypeError(`${kind}() call is missing a callback`)
      const errorContext = `from ${kind}() callback in plugin ${quotedName}`
      this.hooks[kind].push({ kind, pluginName, callback, callSite: new Error(), errorContext, ...filterOptions })
    }
    /** @type {(kind: HookKind, options: unknown, callback: Hook['callback']) => void} */
    const addFilteredHook = (kind, options, callback) => {
      const errorContext = `in ${kind}() call for plugin ${quotedName}`
      const filterOptions = validateObject(options, { filter: 'regExp', namespace: 'string' }, errorContext)
      if (!filterOptions.filter) throw new TypeError(`${kind}() call is missing a filter`)
      addHook(kind, callback, filterOptions)
    }
    return {
      initialOptions,
      esbuild,
      resolve: async (path, options = {}) => this.resolvePath(path, options, pluginName),
      onStart: callback => addHook('onStart', callback),
      onResolve: (options, callback) => addFilteredHook('onResolve', options, callback),
      onLoad: (options, callback) => addFilteredHook('onLoad', options, callback),
      onTransform: (options, callback) => addFilteredHook('onTransform', options, callback),
      onEnd: callback => addHook('onEnd', callback),
      onDispose: callback => addHook('onDispose', callback),
    }
  }

  /** Returns the JSON of `RegisteredHooks` in src/node/plugins.rs, with which the addon evaluates filters itself. */
  serializeHooks() {
    const { onStart, onResolve, onLoad, onTransform, onEnd } = this.hooks
    /** @param {Hook[]} hooks */
    const encodeFilters = hooks => hooks.map(({ filter, namespace = '' }) => [filter, namespace])
    return toJson({
      onStart: onStart.length > 0,
      onResolve: encodeFilters(onResolve),
      onLoad: encodeFilters(onLoad),
      onTransform: encodeFilters(onTransform),
      onEnd: onEnd.length > 0,
    })
  }

  /** @param {BuildOptions} options */
  dispose(options) {
    this.resolvePath = () => {
      throw new Error('Cannot call "resolve" on an inactive build')
    }
    // Each callback runs in its own microtask, so that an exception affects neither the others nor the caller.
    for (const { callback, pluginName } of this.hooks.onDispose.splice(0)) {
      const summary = `The "onDispose" callback of plugin ${JSON.stringify(pluginName)} failed`
      Promise.resolve()
        .then(() => callback())
        .catch(thrown => printBackgroundError(summary, thrown, options))
    }
  }
}

exports.PluginRegistry = PluginRegistry
