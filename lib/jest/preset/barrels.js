// The imports that each barrel of an installed package can defer, with their export names, cached on disk.
//
// The names are not derived from the source: they are recorded when a test file first evaluates the barrel in full.
'use strict'

const path = require('node:path')
const { version } = require('../../../index.js')
const { digestValue } = require('../../prebundle/digest.js')
const cache = require('../../prebundle/cache.js')
const { getInstalledDirectory, readNearestPackage, toPosix } = require('../../prebundle/specifiers.js')

/** @import { Dependency, ProjectConfig } from './dependencies.js' */
/**
 * @typedef {object} DeferrableImport The cache's record of a module, with its specifier in `file`.
 * @property {string} file
 * @property {string[]} exports
 * @property {boolean} commonjs False if the module sets `__esModule`.
 */

const MIN_REEXPORT_COUNT = 6
/** A getter that forwards to an import, or a call of a compiler's re-export helper. */
const REEXPORT = /\bget(?:: ?function ?(?:get)?)?\(\) ?\{\s*return [\w$]+[.[]|\b(?:__exportStar|__forwardExports?)\(/g

/**
 * An estimate, which only decides where deferring is attempted.
 * @param {string} code
 */
const isBarrel = code =>
  code
    .matchAll(REEXPORT)
    .drop(MIN_REEXPORT_COUNT - 1)
    .next().done === false

/** @param {DeferrableImport[]} imports */
const indexBySpecifier = imports => new Map(imports.map(item => [item.file, item]))

class BarrelStore {
  /** @type {Map<string, Map<string, DeferrableImport> | undefined>} */
  #barrels = new Map()
  /** @type {Map<string, any>} */
  #manifests = new Map()

  /**
   * @param {string} directory
   * @param {ProjectConfig} config
   * @param {string[]} conditions
   */
  constructor(directory, config, conditions) {
    this.directory = directory
    this.config = config
    this.variant = [config.rootDir, config.moduleNameMapper, conditions, process.env.NODE_ENV]
    this.key = digestValue([version, cache.digestLockFiles(config.rootDir)])
  }

  /** @param {string} file */
  #getRecordDirectory(file) {
    return path.join(this.directory, digestValue([file, this.variant]))
  }

  /** @param {Dependency} barrel */
  findDeferrableImports({ file }) {
    return this.#barrels.getOrInsertComputed(file, () => {
      const record = this.config.cache ? cache.readIfFresh(this.#getRecordDirectory(file), this.key) : undefined
      return record && indexBySpecifier(record.modules)
    })
  }

  /**
   * @param {Dependency} barrel
   * @param {DeferrableImport[]} modules
   * @param {string[]} importedFiles
   * @param {number} startTime When the test file began to load modules.
   */
  saveDeferrableImports({ file }, modules, importedFiles, startTime) {
    this.#barrels.set(file, indexBySpecifier(modules))
    const inputs = cache.digestInputs([file, ...importedFiles], startTime, this.config.rootDir)
    cache.writeCache(this.#getRecordDirectory(file), { key: this.key, modules, inputs }, [])
  }

  /** @param {string} file */
  #readPackage(file) {
    const directory = getInstalledDirectory(file) ?? path.dirname(file)
    const readManifest = () => readNearestPackage(path.join(directory, 'package.json'))
    return { directory, manifest: this.#manifests.getOrInsertComputed(directory, readManifest) }
  }

  /**
   * Whether the `sideEffects` field of its package allows a bundler to drop `file`.
   * @param {string} file
   */
  isSideEffectFree(file) {
    const { directory, manifest } = this.#readPackage(file)
    if (!Array.isArray(manifest.sideEffects)) return manifest.sideEffects === false
    /** @type {string[]} */
    const patterns = manifest.sideEffects
    const globs = patterns.map(pattern => (pattern.includes('/') ? pattern : `**/${pattern}`))
    return !require('picomatch').isMatch(toPosix(path.relative(directory, file)), globs, { dot: true })
  }

  /**
   * Whether one of `moduleIds` is in the package of `barrel` or in a package that it depends on. A mock there can
   * change the names that `export *` provides.
   * @param {Dependency} barrel
   * @param {string[]} moduleIds
   */
  isAffectedByMocks({ file }, moduleIds) {
    if (moduleIds.length === 0) return false
    const { directory, manifest } = this.#readPackage(file)
    const dependencyNames = Object.keys(manifest.dependencies ?? {})
    const directories = [directory, ...dependencyNames.map(name => path.join('node_modules', name))]
    return moduleIds.some(moduleId => directories.some(candidate => moduleId.includes(candidate + path.sep)))
  }
}

exports.BarrelStore = BarrelStore
exports.isBarrel = isBarrel
