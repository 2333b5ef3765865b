// What a worker process keeps of installed packages between test files: resolved imports and compiled code.
//
// Invariant: nothing here holds a value of a test environment, so each test file still evaluates every module anew.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const vm = require('node:vm')
const { digestBytes } = require('../../prebundle/digest.js')
const { getFileStamp, writeAtomically } = require('../../prebundle/cache.js')
const { SCRIPT_EXTENSION, isInstalled } = require('../../prebundle/specifiers.js')
const { createTransformer } = require('../index.js')
const { ASSET_FILTER, generateAssetModule } = require('./assets.js')
const { BarrelStore, isBarrel } = require('./barrels.js')

/**
 * @typedef {object} ProjectConfig What the preset reads of Jest's configuration.
 * @property {string} rootDir
 * @property {string} cacheDirectory
 * @property {boolean} cache
 * @property {boolean} injectGlobals
 * @property {string[]} sandboxInjectedGlobals
 * @property {unknown} moduleNameMapper
 */
/**
 * @typedef {object} CompiledModule
 * @property {vm.Script} [script] Evaluates to the module's wrapper function. Absent if Jest has to compile the module.
 * @property {{ code: string, sourceMapPath: string | null }} [converted] If the file is not CommonJS.
 * @property {boolean} usesJest
 * @property {boolean} usesResolve
 * @property {boolean} isBarrel
 */
/** @typedef {{ dependency: Dependency, moduleId?: string }} Edge */

/** With `--experimental-vm-modules`, Jest loads ES modules itself, and `import()` needs its loader. */
const HAS_NATIVE_ESM = 'SourceTextModule' in vm

const IDENTIFIER = /[\p{ID_Start}$_][\p{ID_Continue}$]*/gu

/** A file of an installed package that Jest would run untransformed. */
class Dependency {
  /** @type {CompiledModule | undefined} */
  #compiled
  /** @type {string | null | undefined} */
  stamp

  /**
   * @param {string} file
   * @param {DependencyCache} cache
   */
  constructor(file, cache) {
    this.file = file
    this.directory = path.dirname(file)
    this.cache = cache
  }

  compile() {
    this.#compiled ??= this.#compileFile()
    return this.#compiled
  }

  /** @returns {CompiledModule} */
  #compileFile() {
    const { file } = this
    this.stamp = getFileStamp(file)
    if (ASSET_FILTER.test(file)) return this.#compileConverted({ code: generateAssetModule(file), sourceMapPath: null })
    const source = fs.readFileSync(file, 'utf8')
    const declined = { usesJest: false, usesResolve: false, isBarrel: false }
    if (HAS_NATIVE_ESM && (/\bimport\b/.test(source) || this.cache.isEsModule(file))) return declined
    try {
      return this.#compileCode(source)
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error
      return HAS_NATIVE_ESM ? declined : this.#compileConverted(this.cache.convertToCommonJs(source, file))
    }
  }

  /** @param {NonNullable<CompiledModule['converted']>} converted */
  #compileConverted(converted) {
    return { ...this.#compileCode(converted.code), converted }
  }

  /** @param {string} code */
  #compileCode(code) {
    const wrapper = `(function (${this.cache.parameterNames}) {\n${code.replace(/^\uFEFF?#!/, '//')}\n})`
    // `lineOffset` cancels the wrapper's line, so stack traces have the positions of the file.
    const script = new vm.Script(wrapper, { filename: this.file, lineOffset: -1 })
    return {
      script,
      usesJest: /\bjest\b/.test(code),
      usesResolve: code.includes('require.resolve'),
      isBarrel: isBarrel(code),
    }
  }
}

class DependencyCache {
  /** @type {Map<string, Dependency | undefined>} */
  #dependencies = new Map()
  /** By conditions, importer and specifier. @type {Map<string, Map<string, Map<string, Edge | undefined>>>} */
  #edgeTables = new Map()
  /** @type {Map<string, BarrelStore>} */
  #barrelStores = new Map()
  /** @type {Map<string, Set<string>>} */
  #identifiers = new Map()
  #transformer = createTransformer()
  /** @type {(file: string) => boolean} */
  isTransformedByJest = () => true

  /**
   * @param {ProjectConfig} config
   * @param {any} resolver
   */
  constructor(config, resolver) {
    this.config = config
    this.resolver = resolver
    this.directory = path.join(config.cacheDirectory, 'rbundle')
    const jestParameter = config.injectGlobals ? ['jest'] : []
    const commonJsParameters = ['module', 'exports', 'require', '__dirname', '__filename']
    this.parameterNames = [...commonJsParameters, ...jestParameter, ...config.sandboxInjectedGlobals]
  }

  /** @param {string} file */
  getDependency(file) {
    return this.#dependencies.getOrInsertComputed(file, () => {
      const isLoadable = isInstalled(file) && (SCRIPT_EXTENSION.test(file) || ASSET_FILTER.test(file))
      return isLoadable && !this.isTransformedByJest(file) ? new Dependency(file, this) : undefined
    })
  }

  /** @param {string[]} conditions */
  getEdgeTable(conditions) {
    return this.#edgeTables.getOrInsertComputed(conditions.join(), () => new Map())
  }

  /** @param {string[]} conditions */
  getBarrelStore(conditions) {
    return this.#barrelStores.getOrInsertComputed(
      conditions.join(),
      () => new BarrelStore(this.directory, this.config, conditions),
    )
  }

  /**
   * Returns `undefined` if the target is not a `Dependency`, or if Jest has a manual mock or an error for the import.
   * @param {string} importer
   * @param {string} specifier
   * @param {object} resolveOptions
   * @returns {Edge | undefined}
   */
  resolveEdge(importer, specifier, resolveOptions) {
    const { resolver } = this
    let file
    try {
      if (resolver.isCoreModule(specifier)) return undefined
      if (resolver.getMockModule(importer, specifier, resolveOptions)) return undefined
      file = resolver.resolveModule(importer, specifier, resolveOptions)
    } catch {
      return undefined
    }
    const dependency = this.getDependency(file)
    return dependency && { dependency }
  }

  /**
   * The words in the source of `file` that could be the name of an import.
   * @param {string} file
   */
  getIdentifiers(file) {
    // The argument of `createRequire` need not be an existing file.
    const readSource = () =>
      fs.statSync(file, { throwIfNoEntry: false })?.isFile() ? fs.readFileSync(file, 'utf8') : ''
    return this.#identifiers.getOrInsertComputed(file, () => new Set(readSource().match(IDENTIFIER)))
  }

  /** @param {string} file */
  isEsModule(file) {
    return this.resolver.constructor.unstable_shouldLoadAsEsm(file, [])
  }

  /**
   * @param {string} source
   * @param {string} file
   */
  convertToCommonJs(source, file) {
    const { code, map } = this.#transformer.process(source, file, {
      config: this.config,
      configString: '',
      instrument: false,
      supportsDynamicImport: false,
      supportsStaticESM: false,
    })
    // Jest reads a source map from a file, and only when it formats a stack trace.
    const mapText = JSON.stringify(map)
    const sourceMapPath = path.join(this.directory, `${digestBytes(mapText)}.map`)
    if (!fs.existsSync(sourceMapPath)) {
      fs.mkdirSync(this.directory, { recursive: true })
      writeAtomically(sourceMapPath, mapText)
    }
    return { code, sourceMapPath }
  }

  /** In watch mode one process can run the suite many times. */
  dropChangedFiles() {
    this.#identifiers.clear()
    const dependencies = this.#dependencies.values()
    if (dependencies.some(dependency => dependency?.stamp && dependency.stamp !== getFileStamp(dependency.file))) {
      this.#dependencies.clear()
      this.#edgeTables.clear()
      this.#barrelStores.clear()
    }
  }
}

/** Jest has one resolver for each project, and replaces it when files are added or removed. @type {WeakMap<object, DependencyCache>} */
const caches = new WeakMap()

/** @param {{ config: ProjectConfig, resolver: object, isTransformedByJest: (file: string) => boolean }} project */
function getDependencyCache({ config, resolver, isTransformedByJest }) {
  const cache = caches.getOrInsertComputed(resolver, () => new DependencyCache(config, resolver))
  cache.isTransformedByJest = isTransformedByJest
  return cache
}

exports.Dependency = Dependency
exports.DependencyCache = DependencyCache
exports.getDependencyCache = getDependencyCache
