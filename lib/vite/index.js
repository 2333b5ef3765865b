// `rbundle/vite`: takes over dependency pre-bundling in Vite's dev server.
'use strict'

const path = require('node:path')
const { BARE_SPECIFIER, createPackageFilter, isInstalled } = require('../prebundle/specifiers.js')
const { Optimizer } = require('./optimizer.js')
const { FILE_URL_REFERENCE, rewriteFileUrls } = require('./urls.js')

/** @import { Environment, Plugin } from 'vite8' with { 'resolution-mode': 'import' } */

/** Vite's resolver appends this to an installed file that could be pre-bundled. */
const VERSION_QUERY = /\?v=\w+$/

/** @param {Environment} environment */
function getOptimizer(environment) {
  const optimizer = environment.mode === 'dev' && environment.depsOptimizer
  return optimizer instanceof Optimizer ? optimizer : undefined
}

/**
 * Whether this import may add a dependency to the bundle.
 * @param {string} specifier
 * @param {string} importer
 * @param {Environment['config']} config
 */
function canDiscover(specifier, importer, { optimizeDeps, resolve }) {
  const excluded = createPackageFilter([...(optimizeDeps.exclude ?? []), '@vite/client', '@vite/env'])
  if (optimizeDeps.noDiscovery || !BARE_SPECIFIER.test(specifier) || excluded.test(specifier)) return false
  // An unbundled package's imports stay unbundled, except for aliases, which often lead to CommonJS polyfills.
  return (
    !isInstalled(importer) ||
    resolve.alias.some(
      ({ find }) => specifier.search(typeof find === 'string' ? createPackageFilter([find]) : find) >= 0,
    )
  )
}

/**
 * @param {import('./options.js').PluginOptions} [options]
 * @returns {Plugin}
 */
function rbundle(options = {}) {
  return {
    name: 'rbundle',
    apply: 'serve',
    enforce: 'pre',

    configureServer({ environments: { client } }) {
      // Vite's own has not started yet. There is none if the configuration turns pre-bundling off.
      if (client.depsOptimizer) client.depsOptimizer = new Optimizer(client, client.depsOptimizer, options)
    },

    buildStart() {
      const optimizer = getOptimizer(this.environment)
      if (optimizer) optimizer.host.viteContext = this
    },

    // Catches a dependency that the app imports for the first time. It runs before aliases replace the specifier.
    resolveId: {
      order: 'pre',
      async handler(specifier, importer, resolveOptions) {
        const { config } = this.environment
        const mayBeInstalled = BARE_SPECIFIER.test(specifier) || isInstalled(specifier) || isInstalled(importer ?? '')
        if (!mayBeInstalled || Reflect.get(resolveOptions, 'scan')) return
        // The URL of an installed file has the bundle's hash.
        await getOptimizer(this.environment)?.scanProcessing
        const optimizer = getOptimizer(this.environment)
        if (
          !optimizer ||
          !importer ||
          optimizer.isOptimizedDepFile(importer) ||
          !canDiscover(specifier, importer, config)
        )
          return

        const resolved = await this.resolve(specifier, importer, { ...resolveOptions, skipSelf: true })
        if (
          !resolved ||
          resolved.external ||
          !VERSION_QUERY.test(resolved.id) ||
          optimizer.isOptimizedDepFile(resolved.id)
        )
          return resolved
        const source = resolved.id.replace(VERSION_QUERY, '')
        const resolveDir = path.isAbsolute(importer) ? path.dirname(importer) : config.root
        const dependency = await optimizer.discoverDependency({ specifier, resolveDir }, source)
        return dependency ? optimizer.getOptimizedDepId(dependency) : resolved
      },
    },

    load: {
      order: 'pre',
      handler(id) {
        return getOptimizer(this.environment)?.loadModule(id)
      },
    },

    transform: {
      filter: { code: FILE_URL_REFERENCE },
      handler(code, id) {
        const { environment } = this
        if (environment.mode !== 'dev' || !getOptimizer(environment)?.isOptimizedDepFile(id)) return
        return { code: rewriteFileUrls(code, environment), map: null }
      },
    },
  }
}

module.exports = rbundle
