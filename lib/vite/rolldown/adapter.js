// Runs the build hooks of Rolldown plugins as one rbundle plugin.
'use strict'

const path = require('node:path')
const { getHooks } = require('./hooks.js')
const { UnsupportedError } = require('./unsupported.js')

/** @import { Rolldown } from 'vite8' with { 'resolution-mode': 'import' } */
/** @import { Loader, OnResolveResult, Plugin, PluginBuild } from '../../../index.js' */
/** @import { Host } from '../options.js' */

/** The namespace of the modules whose id is not an absolute path. */
const VIRTUAL = 'virtual'
const UNSUPPORTED_METHODS = ['emitFile', 'getCombinedSourcemap', 'getFileName', 'getModuleIds', 'getModuleInfo', 'load']
/** Vite's optimizer neither logs nor watches. */
const IGNORED_METHODS = ['addWatchFile', 'debug', 'info', 'markNotCacheable', 'warn']

/** The `pluginData` of a `this.resolve` call. */
class NestedResolve {
  /** @param {Rolldown.Plugin[]} skippedPlugins */
  constructor(skippedPlugins) {
    this.skippedPlugins = skippedPlugins
  }
}

/**
 * A data URL replaces an asset, because an emitted file's URL would be relative to the page.
 * @param {string} moduleType
 */
const toLoader = moduleType => /** @type {Loader} */ (moduleType === 'asset' ? 'dataurl' : moduleType)

/** @param {{ path: string, suffix: string }} module */
const toId = ({ path: file, suffix }) => file + suffix

/**
 * The `this` of a hook, apart from `resolve`.
 * @param {Rolldown.Plugin} plugin
 * @param {Host} host
 */
function createContext(plugin, { viteContext }) {
  /** @param {string} name */
  const createRejecter = name => () => {
    throw new UnsupportedError(`this.${name}() in the optimizer plugin "${plugin.name}"`)
  }
  return {
    ...Object.fromEntries(UNSUPPORTED_METHODS.map(name => [name, createRejecter(name)])),
    ...Object.fromEntries(IGNORED_METHODS.map(name => [name, () => {}])),
    meta: { ...viteContext?.meta, watchMode: false },
    fs: viteContext?.fs,
    parse: viteContext?.parse.bind(viteContext),
    /** @param {string | Rolldown.RolldownError} error */
    error(error) {
      throw typeof error === 'string' ? new Error(error) : Object.assign(new Error(error.message), error)
    },
  }
}

/** The hooks of the plugins, bound to one build. */
class HookRunner {
  /** Results of `this.resolve` in the namespaces of other plugins, by id. @type {Map<string, OnResolveResult>} */
  #foreignModules = new Map()

  /**
   * @param {PluginBuild} build
   * @param {Rolldown.Plugin[]} plugins
   * @param {Host} host
   */
  constructor(build, plugins, host) {
    this.build = build
    this.plugins = plugins
    this.root = host.environment.config.root
    this.contexts = new Map(plugins.map(plugin => [plugin, createContext(plugin, host)]))
  }

  /**
   * @param {Rolldown.Plugin} plugin
   * @param {Rolldown.Plugin[]} [inherited] The plugins that the enclosing `this.resolve` call skips.
   */
  #getContext(plugin, inherited = []) {
    /** @type {(source: string, importer?: string, options?: Rolldown.PluginContextResolveOptions) => Promise<object | null>} */
    const resolve = async (source, importer = '', { skipSelf = true, kind = 'import-statement' } = {}) => {
      const resolveDir = path.isAbsolute(importer) ? path.dirname(importer) : this.root
      const pluginData = new NestedResolve(skipSelf ? [...inherited, plugin] : inherited)
      const result = await this.build.resolve(source, {
        kind: /** @type {any} */ (kind),
        importer,
        resolveDir,
        pluginData,
      })
      if (result.errors.length) return null
      const isForeign = !result.external && result.namespace !== 'file' && result.namespace !== VIRTUAL
      const id = isForeign ? `\0${result.namespace}:${toId(result)}` : toId(result)
      if (isForeign) this.#foreignModules.set(id, result)
      return { id, external: result.external, moduleSideEffects: result.sideEffects, meta: {} }
    }
    return Object.assign(Object.create(this.contexts.get(plugin) ?? null), { resolve })
  }

  /**
   * @param {'buildStart' | 'buildEnd' | 'closeBundle'} name
   * @param {unknown} argument
   */
  async runLifecycleHooks(name, argument) {
    for (const { plugin, handler } of getHooks(this.plugins, name))
      await handler.call(this.#getContext(plugin), argument)
  }

  /**
   * @param {Rolldown.PartialResolvedId} resolved
   * @returns {OnResolveResult}
   */
  #toResolveResult({ id, external, moduleSideEffects }) {
    if (external) return { path: id, external: true }
    const sideEffects = moduleSideEffects !== false
    if (!path.isAbsolute(id)) return this.#foreignModules.get(id) ?? { path: id, namespace: VIRTUAL, sideEffects }
    const [file] = id.split('?')
    return { path: file, suffix: id.slice(file.length), sideEffects }
  }

  registerResolveId() {
    const hooks = getHooks(this.plugins, 'resolveId')
    if (!hooks.length) return
    this.build.onResolve({ filter: /^/ }, async ({ path: source, importer, kind, pluginData, with: attributes }) => {
      // A symbol marks a call by which rbundle's own plugins continue a resolution that these hooks have seen.
      if (typeof pluginData === 'symbol' || kind === 'url-token') return
      const skippedPlugins = pluginData instanceof NestedResolve ? pluginData.skippedPlugins : []
      const isEntry = kind === 'entry-point'
      for (const { plugin, handler, isMatch } of hooks) {
        if (skippedPlugins.includes(plugin) || !isMatch(source)) continue
        const options = { isEntry, kind: isEntry ? 'import-statement' : kind, attributes }
        const result = await handler.call(
          this.#getContext(plugin, skippedPlugins),
          source,
          importer || undefined,
          options,
        )
        if (result === false) return { external: true }
        if (result) return this.#toResolveResult(typeof result === 'string' ? { id: result } : result)
      }
    })
  }

  registerLoad() {
    const hooks = getHooks(this.plugins, 'load')
    if (!hooks.length) return
    for (const namespace of ['file', VIRTUAL]) {
      this.build.onLoad({ filter: /^/, namespace }, async args => {
        const id = toId(args)
        for (const { plugin, handler, isMatch } of hooks) {
          const result = isMatch(id) ? await handler.call(this.#getContext(plugin), id, {}) : undefined
          const contents = typeof result === 'string' ? result : result?.code
          if (contents === undefined) continue
          const defaultLoader = /\.(?:[cm]?[jt]sx?|json)$/.test(id) ? 'default' : 'js'
          const loader = result.moduleType ? toLoader(result.moduleType) : defaultLoader
          return {
            contents,
            loader,
            resolveDir: namespace === VIRTUAL ? this.root : undefined,
            pluginName: plugin.name,
          }
        }
      })
    }
  }

  registerTransform() {
    for (const { plugin, handler, isMatch } of getHooks(this.plugins, 'transform')) {
      this.build.onTransform({ filter: /^/ }, async args => {
        const id = toId(args)
        // The `jsx` loader is only the default for `.js` because some packages need it.
        const moduleType = args.loader === 'jsx' && args.path.endsWith('.js') ? 'js' : args.loader
        if ((args.namespace !== 'file' && args.namespace !== VIRTUAL) || !isMatch(id, args.contents, moduleType)) return
        const result = await handler.call(this.#getContext(plugin), args.contents, id, { moduleType })
        if (typeof result === 'string') return { contents: result }
        const { code, map, moduleType: newType } = result ?? {}
        return {
          contents: code?.toString(),
          map: typeof map === 'string' || map?.mappings ? map : undefined,
          loader: newType ? toLoader(newType) : undefined,
        }
      })
    }
  }
}

/**
 * @param {Rolldown.Plugin[]} plugins
 * @param {Rolldown.InputOptions} inputOptions The argument of `buildStart`.
 * @param {Host} host
 * @returns {Plugin}
 */
const adaptPlugins = (plugins, inputOptions, host) => ({
  name: plugins.map(plugin => plugin.name).join(', ') || 'anonymous',
  setup(build) {
    const runner = new HookRunner(build, plugins, host)
    build.onStart(() => runner.runLifecycleHooks('buildStart', inputOptions))
    runner.registerResolveId()
    runner.registerLoad()
    runner.registerTransform()
    build.onEnd(async ({ errors }) => {
      const error = errors.length ? new Error(errors[0].text) : undefined
      await runner.runLifecycleHooks('buildEnd', error)
      await runner.runLifecycleHooks('closeBundle', error)
    })
  },
})

module.exports = { adaptPlugins, createContext, toLoader }
