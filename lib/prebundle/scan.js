// Finds an app's dependencies, by building it with each of them external.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const rbundle = require('../../index.js')
const { expandInclude } = require('./include.js')
const { findScripts } = require('./markup.js')
const { getBuildConfig } = require('./options.js')
const {
  BARE_SPECIFIER,
  SCRIPT_EXTENSION,
  createPackageFilter,
  findPackageDirectory,
  isInstalled,
} = require('./specifiers.js')

/** @import { BuildFailure, OnResolveResult, PluginBuild } from '../../index.js' */
/** @import { Settings } from './options.js' */
/** @import { IncludedRequest } from './include.js' */
/** @import { Request } from './types.js' */
/** @typedef {Request & { source: string }} FoundDependency */

/** The `pluginData` of a resolution that the scan itself requests. */
const INTERNAL_RESOLUTION = Symbol('internal resolution')
const ANY_EXPORTS = 'module.exports = {}'
const EXTERNAL = { external: true }

/**
 * Follows the scripts of pages and components, and makes every other file that is not code an empty module.
 * @param {PluginBuild} build
 * @param {string} root
 */
function registerMarkupHooks(build, root) {
  build.onLoad({ filter: /\.(html?|astro|svelte|vue)$/i, namespace: 'file' }, ({ path: file }) => {
    const scripts = findScripts(fs.readFileSync(file, 'utf8'), /\.html?$/i.test(file))
    // A `src` is a URL, in which `main.js` is relative.
    const specifiers = scripts.map((script, index) =>
      'src' in script ? script.src.replace(BARE_SPECIFIER, './$&') : `inline-script:${index}`,
    )
    const imports = specifiers.map(specifier => `import ${JSON.stringify(specifier)}\n`)
    return { contents: imports.join('') + ANY_EXPORTS, pluginData: scripts }
  })
  build.onResolve({ filter: /^inline-script:/ }, ({ path: specifier, importer, pluginData }) => {
    const index = specifier.split(':')[1]
    return { path: importer, suffix: `#${index}`, namespace: 'script', pluginData: pluginData[index] }
  })
  build.onLoad({ filter: /^/, namespace: 'script' }, ({ path: file, pluginData }) => ({
    ...pluginData,
    resolveDir: path.dirname(file),
  }))
  build.onLoad({ filter: /(?<!\.[cm]?[jt]sx?)$/, namespace: 'file' }, () => ({ contents: ANY_EXPORTS }))

  // An inline worker cannot be built, but the scan needs only its imports.
  build.onResolve({ filter: /^\..*\?(?:shared)?worker&inline$/ }, ({ path: specifier, kind, resolveDir }) =>
    build.resolve(specifier.replace(/&inline$/, ''), { kind, resolveDir }),
  )

  // To a browser, `/` is the root of the app.
  build.onResolve({ filter: /^\/(?!\/)/ }, async ({ path: specifier, kind, pluginData }) => {
    if (kind === 'entry-point' || pluginData === INTERNAL_RESOLUTION || specifier.startsWith(root + path.sep)) return
    const { path: file } = await build.resolve(`.${specifier}`, { kind, resolveDir: root })
    return file ? { path: file } : EXTERNAL
  })
}

/**
 * Patterns never reach into `node_modules` or the cache.
 * @param {Settings} settings
 */
function findEntryFiles({ root, entries, cacheDir }) {
  const isPattern = (/** @type {string} */ entry) =>
    /^!|[*?{[]/.test(entry) && !fs.existsSync(path.resolve(root, entry))
  const patterns = entries.filter(isPattern)
  const files = entries.filter(entry => !isPattern(entry)).map(entry => path.resolve(root, entry))
  if (!patterns.length) return files
  const matches = require('tinyglobby').globSync(patterns, {
    cwd: root,
    absolute: true,
    ignore: ['**/node_modules/**'],
  })
  return [...new Set([...files, ...matches.map(path.normalize).filter(file => !file.startsWith(cacheDir + path.sep))])]
}

/**
 * The app's errors are only warnings here: a dev server has to start in order to show them.
 * @param {Settings} settings
 */
async function scanApp(settings) {
  const { root, include, exclude, linked, server } = settings
  const { options, serverPlugins, userPlugins, resolvers } = await getBuildConfig(settings, 'scan')
  const requests = include.flatMap(item => expandInclude(item, root))
  const entryFilter = server?.entryFilter ?? SCRIPT_EXTENSION
  const excluded = createPackageFilter(exclude)
  /** @type {FoundDependency[]} */
  const found = []

  /** @param {PluginBuild} build */
  function setup(build) {
    /** @type {(request: IncludedRequest, importer?: string) => Promise<OnResolveResult>} */
    async function visitImport({ specifier, resolveDir, isOptional }, importer) {
      const isIncluded = importer === undefined
      const imported = specifier.replace(/^.*>\s*/, '')
      const resolved = await build.resolve(imported, {
        kind: 'import-statement',
        importer,
        resolveDir,
        pluginData: INTERNAL_RESOLUTION,
      })
      if (resolved.errors.length)
        return { ...EXTERNAL, warnings: isOptional ? [] : [{ text: `Could not resolve "${specifier}"` }] }
      const { path: source, external, namespace, suffix } = resolved
      if (external || suffix || namespace !== 'file') return EXTERNAL

      const isLinked = () => {
        const directory = findPackageDirectory(imported, resolveDir)
        return directory && source.startsWith(directory + path.sep)
      }
      if (!isIncluded && !isInstalled(source) && !(linked === 'bundle' && isLinked())) return { path: source }
      if (entryFilter.test(source)) found.push({ specifier, resolveDir, source })
      return EXTERNAL
    }

    /** @type {Map<string, Promise<OnResolveResult>>} */
    const visited = new Map()
    build.onResolve({ filter: /^included:/ }, ({ path: specifier }) =>
      visitImport(requests[Number(specifier.split(':')[1])]),
    )
    build.onResolve({ filter: BARE_SPECIFIER }, ({ path: specifier, kind, importer, resolveDir, pluginData }) => {
      if (kind === 'entry-point' || pluginData === INTERNAL_RESOLUTION) return
      if (kind === 'url-token' || excluded.test(specifier)) return EXTERNAL
      const key = `${resolveDir}\0${specifier}`
      if (!visited.has(key)) visited.set(key, visitImport({ specifier, resolveDir }, importer))
      return visited.get(key)
    })
  }

  const { errors, warnings } = await rbundle
    .build({
      ...options,
      absWorkingDir: root,
      entryPoints: findEntryFiles(settings),
      stdin: { contents: requests.map((_, index) => `import "included:${index}"\n`).join(''), sourcefile: 'include' },
      bundle: true,
      splitting: true,
      format: 'esm',
      target: 'esnext',
      minify: false,
      sourcemap: false,
      inject: [],
      loader: { '.js': 'jsx', ...options.loader },
      outdir: 'unwritten',
      entryNames: '[dir]/[name]-[hash]',
      write: false,
      logLevel: 'silent',
      plugins: [
        ...serverPlugins,
        { name: 'prebundle', setup },
        ...userPlugins,
        { name: 'markup', setup: build => registerMarkupHooks(build, root) },
        ...resolvers,
      ],
    })
    .catch((/** @type {BuildFailure} */ failure) => {
      // An error with no location is about the options or the entries.
      if (!failure.errors?.every(error => error.location)) throw failure
      return failure
    })

  // Shallow directories first, and otherwise in an order that does not depend on timing.
  const getSortKey = (/** @type {FoundDependency} */ item) => `${item.specifier}\0${item.resolveDir}`
  found.sort((a, b) => a.resolveDir.length - b.resolveDir.length || (getSortKey(a) < getSortKey(b) ? -1 : 1))
  return { found, warnings: [...errors, ...warnings.filter(warning => warning.pluginName === 'prebundle')] }
}

module.exports = { scanApp }
