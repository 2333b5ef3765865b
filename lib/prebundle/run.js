// Scans the app, and bundles its dependencies unless the cache has them.
'use strict'

const { version } = require('../../index.js')
const { digestValue } = require('./digest.js')
const { runValidation } = require('../api/results.js')
const cache = require('./cache.js')
const { createImportMap, createManifest, getTargets } = require('./manifest.js')
const { getBuildConfig, normalizeOptions } = require('./options.js')
const { scanApp } = require('./scan.js')

/** @import { DevServer } from './options.js' */
/** @import { PrebundleOptions, PrebundleResult } from './types.js' */

/**
 * @param {PrebundleOptions} options
 * @param {DevServer} [server]
 * @returns {Promise<PrebundleResult>}
 */
async function runPrebundle(options, server) {
  const settings = { ...runValidation('Build', { logLevel: 'silent' }, () => normalizeOptions(options)), server }
  const { root, cacheDir, base, exclude, assets, namedExports, pluginCacheKey, force } = settings
  const { found, warnings } = await scanApp(settings)
  const targets = getTargets(found)

  const config = await getBuildConfig(settings, 'bundle')
  const pluginNames = [...config.serverPlugins, ...config.userPlugins].map(plugin => plugin.name)
  const key = digestValue([
    version,
    cache.digestLockFiles(root),
    targets,
    exclude,
    assets,
    namedExports,
    config.options,
    server?.cacheKey,
    pluginNames,
    pluginCacheKey,
  ])
  // A plugin's output can depend on anything, and verifying it costs as much as bundling.
  const isKeyComplete = !pluginNames.length || pluginCacheKey !== undefined
  let record = isKeyComplete && !force ? cache.readIfFresh(cacheDir, key) : undefined
  const cached = record !== undefined
  if (!record) {
    const startTime = Date.now()
    const bundle = await require('./bundle.js').bundleTargets(targets, settings, config)
    const inputs = cache.digestInputs(bundle.inputs, startTime, root, config.options.tsconfig)
    record = cache.writeCache(cacheDir, { key, modules: bundle.modules, inputs }, bundle.outputFiles)
    warnings.push(...bundle.warnings)
  }

  const manifest = createManifest(found, targets, record, root)
  return { manifest, importMap: createImportMap(manifest, base), cacheDir, cached, warnings }
}

module.exports = { runPrebundle }
