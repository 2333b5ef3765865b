// Implements Vite's `DepsOptimizer`, which is where Vite's own plugins look up pre-bundled dependencies.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { setTimeout: sleep } = require('node:timers/promises')
const { formatMessagesSync } = require('../../index.js')
const { digestBytes, digestValue } = require('../prebundle/digest.js')
const { digestLockFiles, writeAtomically } = require('../prebundle/cache.js')
const { runPrebundle } = require('../prebundle/run.js')
const { createPackageFilter, isInstalled, toPosix } = require('../prebundle/specifiers.js')
const { createDevServer, createHost, getPrebundleOptions } = require('./options.js')
const { findUnsupportedError } = require('./rolldown/unsupported.js')

/** @import { DevEnvironment } from 'vite8' with { 'resolution-mode': 'import' } */
/** @import { Dependency, Manifest, Request } from '../prebundle/types.js' */
/** @import { PluginOptions } from './options.js' */
/** @typedef {NonNullable<DevEnvironment['depsOptimizer']>} DepsOptimizer */
/** @typedef {DepsOptimizer['metadata']} Metadata */
/** @typedef {Metadata['depInfoList'][number]} DependencyInfo */

/** How long a bundle waits for more requests: a module's imports are discovered at nearly the same time. */
const BATCH_DELAY_MS = 50
/** @type {Manifest} */
const EMPTY_MANIFEST = { hash: '', dependencies: {}, scopes: {}, files: [] }

/**
 * The dependencies that earlier runs found only when they were imported.
 * @param {string} file
 * @returns {Request[]}
 */
function readDiscovered(file) {
  try {
    /** @type {Request[]} */
    const requests = JSON.parse(fs.readFileSync(file, 'utf8'))
    return requests.filter(({ specifier, resolveDir }) => typeof specifier === 'string' && fs.existsSync(resolveDir))
  } catch {
    return []
  }
}

/** @type {(list: DependencyInfo[]) => Record<string, DependencyInfo>} */
const indexById = list => Object.assign(Object.create(null), Object.fromEntries(list.map(info => [info.id, info])))

/** @implements {DepsOptimizer} */
class Optimizer {
  /** @type {DepsOptimizer['initState']} */
  initState = 'idle'
  /** Settles after the first bundle, and never rejects. @type {Promise<void> | undefined} */
  scanProcessing
  #isClosed = false
  #environment
  #viteOptimizer
  #directory
  #discoveredFile
  /** @type {Request[]} */
  #discovered
  #manifest = EMPTY_MANIFEST
  /** Modules that re-export a dependency whose file name was not yet known, by file. @type {Map<string, DependencyInfo>} */
  #proxies = new Map()
  /** Bundles run one after another. This settles after the last, and never rejects. */
  #idle = Promise.resolve()
  /** The bundle that has yet to start, and what it adds. @type {{ requests: Request[], done: Promise<void> } | undefined} */
  #next

  /**
   * @param {DevEnvironment} environment
   * @param {DepsOptimizer} viteOptimizer The one that this replaces.
   * @param {PluginOptions} overrides
   */
  constructor(environment, viteOptimizer, overrides) {
    this.#environment = environment
    this.#viteOptimizer = viteOptimizer
    this.host = createHost(environment, overrides)
    this.#directory = `${toPosix(this.host.cacheDir)}/`
    this.#discoveredFile = path.join(this.host.cacheDir, 'discovered.json')
    const { optimizeDeps } = environment.config
    this.#discovered = optimizeDeps.noDiscovery || optimizeDeps.force ? [] : readDiscovered(this.#discoveredFile)
    // Vite needs a new dependency's file name synchronously, before its hash is known. So the plugin does the discovery.
    this.options = { ...optimizeDeps, noDiscovery: true }
    this.metadata = this.#createMetadata(this.#computeBrowserHash())
  }

  /** Does not wait for the bundle, so the server starts at once. Imports wait for `scanProcessing` instead. */
  async init() {
    if (this.initState !== 'idle') return
    this.initState = 'initializing'
    this.scanProcessing = this.#addRequests([])
      .catch(error => this.#handOverIfUnsupported(error))
      .catch(error => this.#logError(error))
      .then(() => {
        this.initState = 'initialized'
      })
  }

  /**
   * Starts Vite's own optimizer if `error` is about a feature that only Rolldown has, and otherwise rethrows it.
   * @param {unknown} error
   */
  async #handOverIfUnsupported(error) {
    const unsupported = findUnsupportedError(error)
    if (!unsupported) throw error
    if (this.#isClosed) return
    this.#environment.logger.warn(`${unsupported.message}, so Vite pre-bundles the dependencies itself`)
    this.#environment.depsOptimizer = this.#viteOptimizer
    await this.#viteOptimizer.init()
  }

  /**
   * The dependency for `request`, which is bundled first if necessary.
   * @param {Request} request
   * @param {string} source The file that Vite resolves `request` to.
   * @returns {Promise<DependencyInfo | undefined>}
   */
  async discoverDependency(request, source) {
    if (!this.#findBySource(source)) await this.#addRequests([request])
    // The plugin's options can make `request` resolve to another file.
    return this.#findBySource(source) ?? this.metadata.optimized[request.specifier]
  }

  /** @param {string} source */
  #findBySource(source) {
    return this.metadata.depInfoList.find(({ src, file }) => src === source && !this.#proxies.has(file))
  }

  /**
   * Bundles again with these dependencies too. Calls made while a bundle is running share the next one.
   * @param {Request[]} requests
   */
  #addRequests(requests) {
    if (!this.#next) {
      /** @type {Request[]} */
      const batch = []
      const done = this.#idle.then(async () => {
        if (batch.length) await sleep(BATCH_DELAY_MS)
        this.#next = undefined
        return this.#bundle(batch)
      })
      this.#next = { requests: batch, done }
      this.#idle = done.catch(() => {})
    }
    this.#next.requests.push(...requests)
    return this.#next.done
  }

  /** @param {Request[]} batch */
  async #bundle(batch) {
    const isFirst = this.#manifest === EMPTY_MANIFEST
    const { config, logger, moduleGraph, hot } = this.#environment
    const options = await getPrebundleOptions(this.host)
    const excluded = createPackageFilter(options.exclude ?? [])
    const requests = [...this.#discovered, ...batch].filter(({ specifier }) => !excluded.test(specifier))
    const include = [...(options.include ?? []), ...requests]
    const force = isFirst && config.optimizeDeps.force
    const { manifest, warnings } = await runPrebundle({ ...options, include, force }, createDevServer(this.host)).catch(
      error => {
        // The cause may be a dependency that an earlier run found, and that the app no longer imports.
        if (isFirst) this.#discovered = []
        throw error
      },
    )
    const resolved = requests.filter(({ specifier }) => Object.hasOwn(manifest.dependencies, specifier))
    this.#discovered = [...new Map(resolved.map(request => [JSON.stringify(request), request])).values()]
    writeAtomically(this.#discoveredFile, JSON.stringify(this.#discovered))

    // Vite reports the app's own problems, and its plugins may resolve what the search could not.
    const dependencyWarnings = warnings.filter(
      ({ location }) => location?.file === 'include' || isInstalled(location?.file ?? ''),
    )
    if (isFirst) for (const text of formatMessagesSync(dependencyWarnings, { kind: 'warning' })) logger.warn(text)
    const added = new Set(
      batch.map(({ specifier }) => specifier).filter(specifier => !this.metadata.optimized[specifier]),
    )
    if (added.size) logger.info(`rbundle added ${[...added].join(', ')}`, { timestamp: true })

    // If every module that the page may have loaded is still in use, it needs no reload.
    const files = new Set(manifest.files)
    const isCompatible = !isFirst && this.#manifest.files.every(name => files.has(name))
    this.#manifest = manifest
    this.metadata = this.#createMetadata(isCompatible ? this.metadata.browserHash : this.#computeBrowserHash())
    // Nothing that depends on a bundle is served before the first one.
    if (!isCompatible && !(isFirst && this.initState === 'initializing')) {
      moduleGraph.invalidateAll()
      hot.send({ type: 'full-reload', path: '*' })
    }
  }

  /** Browsers cache permanently whatever Vite serves with this in its URL, which includes unbundled packages. */
  #computeBrowserHash() {
    const { root, base, mode, resolve, plugins } = this.#environment.config
    return digestValue([
      this.#manifest.hash,
      digestLockFiles(root),
      base,
      mode,
      resolve,
      plugins.map(plugin => plugin.name),
    ]).slice(0, 8)
  }

  /**
   * @param {string} browserHash
   * @returns {Metadata}
   */
  #createMetadata(browserHash) {
    const { hash, dependencies, scopes, files } = this.#manifest
    /** @type {(entry: [string, Dependency]) => DependencyInfo} */
    const toInfo = ([id, { file, source, commonjs }]) => {
      const needsInterop = commonjs || !!this.options.needsInterop?.includes(id)
      return { id, file: this.#directory + file, src: toPosix(source), needsInterop, browserHash }
    }
    const optimized = Object.entries(dependencies).map(toInfo)
    const entries = [...optimized, ...Object.values(scopes).flatMap(scope => Object.entries(scope).map(toInfo))]
    const entryFiles = new Set(entries.map(({ file }) => file))
    const chunks = files
      .filter(name => name.endsWith('.js') && !entryFiles.has(this.#directory + name))
      .map(id => ({ id, file: this.#directory + id, needsInterop: false, browserHash }))
    return {
      hash,
      lockfileHash: hash,
      configHash: hash,
      browserHash,
      optimized: indexById(optimized),
      chunks: indexById(chunks),
      discovered: indexById([]),
      depInfoList: [...entries, ...chunks, ...this.#proxies.values()],
    }
  }

  /**
   * The code of a proxy module. Vite reads the other files itself, unless they belong to an earlier bundle.
   * @param {string} id
   */
  async loadModule(id) {
    if (!this.isOptimizedDepFile(id)) return undefined
    await this.scanProcessing
    const [file] = id.split('?')
    const proxy = this.#proxies.get(file)
    if (proxy) {
      await proxy.processing
      const source = /** @type {string} */ (proxy.src)
      const { dependencies } = this.#manifest
      const dependency = dependencies[source]
      if (!dependency) throw new Error(`Cannot pre-bundle "${proxy.id}" from ${source}`)
      const clauses = dependency.exports.includes('default') ? ['*', '{ default }'] : ['*']
      return clauses.map(clause => `export ${clause} from "./${dependency.file}"\n`).join('')
    }
    if (this.options.ignoreOutdatedRequests || this.#manifest.files.includes(path.basename(file))) return undefined
    // With this code Vite responds with 504, and does not log the error.
    throw Object.assign(new Error(`${file} belongs to an earlier pre-bundle`), { code: 'ERR_OUTDATED_OPTIMIZED_DEP' })
  }

  /** @param {string} id */
  isOptimizedDepFile = id => id.startsWith(this.#directory)

  /** @param {string} url */
  isOptimizedDepUrl = url => {
    const relative = toPosix(path.relative(this.#environment.config.root, this.#directory))
    const isOutside = relative.startsWith('../') || path.isAbsolute(relative)
    return url.startsWith(isOutside ? path.posix.join('/@fs', this.#directory) : `/${relative}/`)
  }

  /** @type {DepsOptimizer['getOptimizedDepId']} */
  getOptimizedDepId = ({ file, browserHash }) => `${file}?v=${browserHash}`

  /** @type {DepsOptimizer['registerMissingImport']} */
  registerMissingImport = (id, source) => {
    const file = `${this.#directory}proxy-${digestBytes(source)}.js`
    const known = this.metadata.optimized[id] ?? this.#findBySource(source) ?? this.#proxies.get(file)
    if (known) return known
    const processing = this.#addRequests([{ specifier: source, resolveDir: path.dirname(source) }])
    processing.catch(error => this.#logError(error))
    const proxy = { id, file, src: source, browserHash: this.metadata.browserHash, processing }
    this.#proxies.set(file, proxy)
    this.metadata.depInfoList.push(proxy)
    return proxy
  }

  /**
   * The first import of a dependency reports the failure again, in the page.
   * @param {any} error
   */
  #logError(error) {
    this.#environment.logger.error(error.message, { error })
  }

  run = () => this.#addRequests([]).catch(error => this.#logError(error))

  async close() {
    this.#isClosed = true
    await this.#idle
  }
}

module.exports = { Optimizer }
