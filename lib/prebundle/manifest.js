// Maps specifiers to the files that are bundled for them.
'use strict'

const path = require('node:path')
const { digestValue } = require('./digest.js')
const { toPosix } = require('./specifiers.js')

/** @import { CacheRecord } from './cache.js' */
/** @import { FoundDependency } from './scan.js' */
/** @import { Dependency, ImportMap, Manifest } from './types.js' */
/** @typedef {{ source: string, specifiers: string[] }} Target A file to bundle, and the specifiers that resolve to it. */

/** @param {string} relativePath */
const toDirectoryUrl = relativePath =>
  `/${toPosix(relativePath).split('/').map(encodeURIComponent).join('/')}/`.replace('//', '/')

/**
 * The distinct values for each key, sorted by key.
 * @param {[string, string][]} pairs
 */
function groupPairs(pairs) {
  /** @type {Map<string, Set<string>>} */
  const groups = new Map()
  for (const [key, value] of pairs) groups.set(key, (groups.get(key) ?? new Set()).add(value))
  return new Map([...groups].sort(([a], [b]) => (a < b ? -1 : 1)))
}

/**
 * @template From, To
 * @param {Record<string, From>} object
 * @param {(value: From) => To} convert
 */
const mapValues = (object, convert) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, convert(value)]))

/**
 * @param {FoundDependency[]} found
 * @returns {Target[]}
 */
const getTargets = found =>
  [...groupPairs(found.map(({ source, specifier }) => [source, specifier]))].map(([source, specifiers]) => ({
    source,
    specifiers: [...specifiers].sort(),
  }))

/**
 * @param {FoundDependency[]} found
 * @param {Target[]} targets
 * @param {CacheRecord} record
 * @param {string} root
 * @returns {Manifest}
 */
function createManifest(found, targets, { modules, files }, root) {
  /** @type {Record<string, Dependency>} */
  const bySource = Object.fromEntries(
    targets.map(({ source }, index) => {
      const { file, css, exports, commonjs } = modules[index]
      return [source, { file, ...(css && { css }), exports, hash: files[file].hash, source, commonjs }]
    }),
  )
  const sourcesBySpecifier = groupPairs(found.map(({ specifier, source }) => [specifier, source]))

  /** @type {Map<string, Record<string, Dependency>>} */
  const scopes = new Map()
  for (const { specifier, resolveDir, source } of found) {
    if (sourcesBySpecifier.get(specifier)?.size === 1) continue
    const directory = toPosix(path.relative(root, resolveDir))
    scopes.set(directory, { ...scopes.get(directory), [specifier]: bySource[source] })
  }
  return {
    hash: digestValue(mapValues(files, file => file.hash)),
    dependencies: Object.fromEntries(
      [...sourcesBySpecifier].map(([specifier, [nearestToRoot]]) => [specifier, bySource[nearestToRoot]]),
    ),
    scopes: Object.fromEntries(scopes),
    files: Object.keys(files),
  }
}

/**
 * @param {Manifest} manifest
 * @param {string} base
 * @returns {ImportMap}
 */
function createImportMap(manifest, base) {
  const toUrls = (/** @type {Record<string, Dependency>} */ dependencies) =>
    mapValues(dependencies, ({ file }) => base + file)
  const scopes = Object.entries(manifest.scopes).map(([directory, dependencies]) => [
    toDirectoryUrl(directory),
    toUrls(dependencies),
  ])
  return { imports: toUrls(manifest.dependencies), scopes: Object.fromEntries(scopes) }
}

module.exports = { createImportMap, createManifest, getTargets, toDirectoryUrl }
