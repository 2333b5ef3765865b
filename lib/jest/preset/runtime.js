// Jest's `runtime`: a subclass of the project's own jest-runtime that loads installed packages through `DependencyLoader`.
'use strict'

const { createRequire } = require('node:module')
const { getDependencyCache } = require('./dependencies.js')
const { findInternals } = require('./internals.js')
const { DependencyLoader } = require('./loader.js')
const { refreshResolvers } = require('./resolver.js')

/** @import { DependencyCache } from './dependencies.js' */

/**
 * Makes Jest's own loader see the converted code of a dependency, for the imports that `DependencyLoader` declines.
 * @param {any} transformer
 * @param {DependencyCache} cache
 */
function wrapTransformer(transformer, cache) {
  /** @type {(file: string, options: object, source?: string) => object} */
  function transform(file, options, source) {
    const converted = cache.getDependency(file)?.compile()?.converted
    return converted ? { ...converted, originalCode: source } : transformer.transform(file, options, source)
  }
  return Object.create(transformer, { transform: { value: transform } })
}

/** @param {any} JestRuntime */
const extendRuntime = JestRuntime =>
  class extends JestRuntime {
    /** Absent while Jest's constructor runs, and after `teardown`. @type {DependencyLoader | undefined} */
    dependencyLoader

    /** @param {any[]} args */
    constructor(...args) {
      const [config, environment, resolver, transformer, cacheFS, coverageOptions, testPath, globalConfig] = args
      const isWatching = globalConfig?.watch || globalConfig?.watchAll
      /** @param {string} file */
      const isTransformedByJest = file =>
        transformer.shouldTransform(file) || JestRuntime.shouldInstrument(file, coverageOptions, config)
      const cache = getDependencyCache({ config, resolver, isTransformedByJest })
      if (isWatching) {
        refreshResolvers()
        cache.dropChangedFiles()
      }
      const wrappedTransformer = wrapTransformer(transformer, cache)
      super(config, environment, resolver, wrappedTransformer, cacheFS, coverageOptions, testPath, globalConfig)
      const internals = findInternals(this)
      if (internals) this.dependencyLoader = new DependencyLoader({ runtime: this, internals, environment, cache })
    }

    /** @type {(importer: string, specifier: string) => unknown} */
    requireModuleOrMock(importer, specifier) {
      const loader = this.dependencyLoader
      return loader ? loader.requireModule(importer, specifier) : this.requireThroughJest(importer, specifier)
    }

    /** @type {(importer: string, specifier: string) => unknown} */
    requireThroughJest(importer, specifier) {
      return super.requireModuleOrMock(importer, specifier)
    }

    /** @type {(importer: string, specifier?: string) => unknown} */
    requireInternalModule(importer, specifier) {
      const module = specifier ? this.dependencyLoader?.loadInternalModule(importer, specifier) : undefined
      return module ? module.exports : super.requireInternalModule(importer, specifier)
    }

    // A deferred import belongs to the registry of its barrel, so each method that replaces the registry loads them first.

    resetModules() {
      this.dependencyLoader?.loadDeferredImports()
      super.resetModules()
    }

    /** @param {() => void} callback */
    isolateModules(callback) {
      using _eagerScope = this.dependencyLoader?.suspendDeferring()
      super.isolateModules(callback)
    }

    /** @param {() => Promise<void>} callback */
    async isolateModulesAsync(callback) {
      using _eagerScope = this.dependencyLoader?.suspendDeferring()
      await super.isolateModulesAsync(callback)
    }

    /** @type {(importer: string, specifier: string) => unknown} */
    _generateMock(importer, specifier) {
      using _eagerScope = this.dependencyLoader?.suspendDeferring()
      return super._generateMock(importer, specifier)
    }

    teardown() {
      this.dependencyLoader?.saveBarrels()
      this.dependencyLoader = undefined
      super.teardown()
    }
  }

/** @type {Map<string, ReturnType<typeof extendRuntime>>} */
const runtimeClasses = new Map()

/**
 * Jest calls this with `new`. The base class is resolved from `config.testRunner`, because rbundle does not depend on Jest.
 * @param {{ testRunner: string }} config
 * @param {unknown[]} args
 */
module.exports = function createRuntime(config, ...args) {
  const Runtime = runtimeClasses.getOrInsertComputed(config.testRunner, testRunner =>
    extendRuntime(createRequire(testRunner)('jest-runtime').default),
  )
  return new Runtime(config, ...args)
}
