// Loads the modules of installed packages for one test file, from the worker's `DependencyCache`.
//
// Invariant: modules live in Jest's own registry, and an import that a mock could affect is passed to Jest. So each
// module has one instance, whichever loader evaluates it.
'use strict'

const { createDeferredNamespace } = require('./deferred.js')

/** @import { Dependency, DependencyCache, Edge } from './dependencies.js' */
/** @import { MockSettings, RuntimeInternals } from './internals.js' */
/** @typedef {{ specifier: string, module: DependencyModule }} RecordedImport */

/** Jest has special cases for its own packages. */
const JEST_PACKAGE = /^(@jest\/|expect$)/
/** @type {Map<string, boolean>} */
const NO_VIRTUAL_MOCKS = new Map()

/** Jest's `require` for the module that a `require` function belongs to, which only `require.resolve` and its like need. */
const GET_JEST_REQUIRE = Symbol('getJestRequire')
const REQUIRE_PROTOTYPE = Object.create(Function.prototype)
for (const name of ['cache', 'extensions', 'main', 'resolve']) {
  Object.defineProperty(REQUIRE_PROTOTYPE, name, {
    get() {
      return this[GET_JEST_REQUIRE]()[name]
    },
  })
}

/** The `module` of a dependency. */
class DependencyModule {
  /** @type {any} */
  exports = {}
  /** @type {unknown[]} */
  children = []
  loaded = false
  isPreloading = false
  /** @type {any} */
  require

  /**
   * @param {Dependency} dependency
   * @param {unknown} parent
   */
  constructor({ file, directory }, parent) {
    this.id = this.filename = file
    this.path = directory
    this.parent = parent ?? null
  }

  get paths() {
    return this.require.resolve.paths('package')
  }

  get main() {
    return this.require.main
  }
}

class DependencyLoader {
  /** The `load` function of each deferred import that is not loaded yet. @type {Set<() => unknown>} */
  #pendingLoads = new Set()
  #suspensionCount = 0
  /** The barrels that deferred an import. @type {WeakSet<object>} */
  #deferringBarrels = new WeakSet()
  /** The barrels that were evaluated in full, to be recorded. @type {Map<Dependency, RecordedImport[]>} */
  #recordings = new Map()
  /** For each module, the import cycles that it reaches, each named by its first module. @type {WeakMap<object, Set<object>>} */
  #reachedCycles = new WeakMap()
  #startTime = Date.now()

  /**
   * @param {object} testFile
   * @param {any} testFile.runtime
   * @param {RuntimeInternals} testFile.internals
   * @param {any} testFile.environment
   * @param {DependencyCache} testFile.cache
   */
  constructor({ runtime, internals, environment, cache }) {
    this.runtime = runtime
    this.internals = internals
    this.environment = environment
    this.cache = cache
    this.edgeTable = cache.getEdgeTable(internals.resolveOptions.conditions)
    this.barrelStore = cache.getBarrelStore(internals.resolveOptions.conditions)
  }

  /** @type {(importer: string, specifier: string) => Edge | undefined} */
  #resolveEdge(importer, specifier) {
    const edges = this.edgeTable.getOrInsertComputed(importer, () => new Map())
    const { resolveOptions } = this.internals
    return edges.getOrInsertComputed(specifier, () => this.cache.resolveEdge(importer, specifier, resolveOptions))
  }

  /**
   * Returns `undefined` if Jest has to load the import.
   * @param {string} importer
   * @param {string} specifier
   */
  #findUnmockedDependency(importer, specifier) {
    const { shouldAutomock, explicitMocks } = this.internals.getMockSettings()
    if (shouldAutomock || typeof specifier !== 'string' || JEST_PACKAGE.test(specifier)) return undefined
    const edge = this.#resolveEdge(importer, specifier)
    if (edge && explicitMocks.size > 0) {
      const { resolveOptions } = this.internals
      edge.moduleId ??= this.cache.resolver.getModuleID(NO_VIRTUAL_MOCKS, importer, specifier, resolveOptions)
      if (explicitMocks.get(/** @type {string} */ (edge.moduleId))) return undefined
    }
    return edge?.dependency
  }

  /**
   * @param {string} importer
   * @param {string} specifier
   * @param {{ recording?: RecordedImport[] }} [barrel] Given if `importer` is a barrel that only forwards the result.
   * @returns {unknown}
   */
  requireModule(importer, specifier, barrel) {
    const dependency = this.#findUnmockedDependency(importer, specifier)
    const registry = this.internals.getRegistry()
    const parent = registry.get(importer)
    const module = dependency && (registry.get(dependency.file) ?? this.#evaluateModule(dependency, registry, parent))
    if (!module) return this.runtime.requireThroughJest(importer, specifier)
    if (parent) this.#trackCycles(parent, module)
    barrel?.recording?.push({ specifier, module })
    if (!barrel && this.#deferringBarrels.has(module)) this.#loadReferencedExports(importer, module.exports)
    return module.exports
  }

  /**
   * Loads a module of Jest's test framework, which is also evaluated for each test file.
   * @param {string} importer
   * @param {string} specifier
   * @returns {{ exports: unknown } | undefined} `undefined` if Jest has to load the import.
   */
  loadInternalModule(importer, specifier) {
    // Jest loads `chalk`, and some results of `require.resolve`, outside the test environment.
    const dependency = specifier === 'chalk' ? undefined : this.#resolveEdge(importer, specifier)?.dependency
    if (!dependency || dependency.compile().usesResolve) return undefined
    const registry = this.internals.getInternalRegistry()
    return registry.get(dependency.file) ?? this.#evaluateModule(dependency, registry, registry.get(importer))
  }

  /**
   * @param {Dependency} dependency
   * @param {Map<string, any>} registry
   * @param {any} parent
   */
  #evaluateModule(dependency, registry, parent) {
    const { file } = dependency
    const { script, converted, usesJest } = dependency.compile()
    const context = this.environment.getVmContext()
    if (!script || !context) return undefined
    if (converted?.sourceMapPath) this.runtime.getSourceMaps().set(file, converted.sourceMapPath)

    const module = new DependencyModule(dependency, parent)
    const getJestRequire = () => this.runtime.requireActual(file, 'module').createRequire(file)
    const require = Object.assign(this.#createRequire(dependency, module, registry), {
      [GET_JEST_REQUIRE]: getJestRequire,
    })
    module.require = Object.setPrototypeOf(require, REQUIRE_PROTOTYPE)

    const { injectGlobals, sandboxInjectedGlobals } = this.cache.config
    const globals = sandboxInjectedGlobals.map(name => this.environment.global[name])
    if (injectGlobals) globals.unshift(usesJest ? this.internals.getJestObject(file) : undefined)

    registry.set(file, module)
    try {
      script.runInContext(context).call(module.exports, module, module.exports, require, module.path, file, ...globals)
    } catch (error) {
      registry.delete(file)
      this.#recordings.delete(dependency)
      throw error
    }
    module.loaded = true
    parent?.children?.push(module)
    return module
  }

  /**
   * @param {Dependency} dependency
   * @param {DependencyModule} module
   * @param {Map<string, any>} registry
   * @returns {(specifier: string) => unknown}
   */
  #createRequire(dependency, module, registry) {
    if (registry === this.internals.getInternalRegistry()) {
      return specifier => this.runtime.requireInternalModule(dependency.file, specifier)
    }
    if (dependency.compile().isBarrel) return this.#createBarrelRequire(dependency, module)
    return specifier => this.requireModule(dependency.file, specifier)
  }

  /**
   * @param {Dependency} barrel
   * @param {DependencyModule} module
   * @returns {(specifier: string) => unknown}
   */
  #createBarrelRequire(barrel, module) {
    const { shouldAutomock, explicitMocks } = this.internals.getMockSettings()
    const mockedIds = [...explicitMocks].flatMap(([moduleId, isMocked]) => (isMocked ? [moduleId] : []))
    if (this.#suspensionCount > 0 || this.barrelStore.isAffectedByMocks(barrel, mockedIds)) {
      return specifier => this.requireModule(barrel.file, specifier)
    }
    const deferrableImports = this.barrelStore.findDeferrableImports(barrel)
    /** @type {RecordedImport[] | undefined} */
    const recording = deferrableImports ? undefined : []
    if (recording) this.#recordings.set(barrel, recording)
    const mockSettings = { shouldAutomock, explicitMocks: new Map(explicitMocks) }
    return specifier => {
      if (module.loaded) return this.requireModule(barrel.file, specifier)
      const record = deferrableImports?.get(specifier)
      // A bare specifier may have a manual mock.
      if (!record || !(specifier.startsWith('.') || this.#findUnmockedDependency(barrel.file, specifier))) {
        const exports = this.requireModule(barrel.file, specifier, { recording })
        if (this.#pendingLoads.size > 0) this.#deferringBarrels.add(module)
        return exports
      }
      this.#deferringBarrels.add(module)
      const { namespace, load } = createDeferredNamespace(record, () => {
        this.#pendingLoads.delete(load)
        return this.#requireWithMockSettings(barrel.file, specifier, mockSettings)
      })
      this.#pendingLoads.add(load)
      return namespace
    }
  }

  /**
   * A deferred import must not see the mocks that were set up after its barrel was evaluated.
   * @type {(importer: string, specifier: string, settings: MockSettings) => unknown}
   */
  #requireWithMockSettings(importer, specifier, settings) {
    const currentSettings = this.internals.getMockSettings()
    this.internals.setMockSettings(settings)
    try {
      return this.requireModule(importer, specifier, {})
    } finally {
      this.internals.setMockSettings(currentSettings)
    }
  }

  /**
   * Loads the exports of a barrel that the source of `importer` names. They are then evaluated before any spy or fake
   * timer that a test sets up later, as they are without the preset.
   * @param {string} importer
   * @param {any} exports
   */
  #loadReferencedExports(importer, exports) {
    for (const name of this.cache.getIdentifiers(importer)) {
      if (Object.hasOwn(exports, name)) void exports[name]
    }
  }

  /**
   * @param {object} parent
   * @param {{ loaded: boolean }} module
   */
  #trackCycles(parent, module) {
    const cycles = module.loaded ? this.#reachedCycles.get(module) : [module]
    if (!cycles) return
    const parentCycles = this.#reachedCycles.getOrInsertComputed(parent, () => new Set())
    for (const cycle of cycles) parentCycles.add(cycle)
  }

  loadDeferredImports() {
    for (const load of this.#pendingLoads) load()
  }

  /** Loads the deferred imports, and defers no more until the result is disposed of. */
  suspendDeferring() {
    this.loadDeferredImports()
    this.#suspensionCount++
    return { [Symbol.dispose]: () => void this.#suspensionCount-- }
  }

  saveBarrels() {
    for (const [barrel, recording] of this.#recordings) {
      /** @type {Set<object>} */
      let enteredCycles = new Set()
      const deferrableImports = []
      for (const { specifier, module } of recording) {
        // The first import that reaches a cycle is never deferred, so the cycle is entered at the same module.
        const cycles = this.#reachedCycles.get(module)
        if (cycles && !cycles.isSubsetOf(enteredCycles)) {
          enteredCycles = enteredCycles.union(cycles)
        } else if (hasNamedExports(module.exports) && this.barrelStore.isSideEffectFree(module.filename)) {
          const { exports } = module
          deferrableImports.push({ file: specifier, exports: Object.keys(exports), commonjs: !exports.__esModule })
        }
      }
      const importedFiles = recording.map(({ module }) => module.filename)
      this.barrelStore.saveDeferrableImports(barrel, deferrableImports, importedFiles, this.#startTime)
    }
  }
}

/**
 * Whether `exports` is still the object that the loader created. A proxy cannot replace a function or an instance.
 * @param {any} exports
 */
const hasNamedExports = exports =>
  typeof exports === 'object' && exports !== null && Object.getPrototypeOf(exports) === Object.prototype

exports.DependencyLoader = DependencyLoader
