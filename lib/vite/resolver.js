// Resolves the imports of dependencies as Vite does, and defers to run time what Vite's optimizer would not reject.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const rbundle = require('../../index.js')
const {
  RESOLVED_BY_SERVER,
  resolveAsEmpty,
  resolveAsExternal,
  resolveAsThrowing,
} = require('../prebundle/externals.js')
const { createAlternation, createPackageFilter, toPosix } = require('../prebundle/specifiers.js')
const { resolveFileUrl } = require('./urls.js')

/** @import { OnResolveArgs, OnResolveResult, Plugin } from '../../index.js' */
/** @import { Host } from './options.js' */

/** The specifiers that Vite's optimizer gives to Vite's resolver. */
const PACKAGE_SPECIFIER = /^[#\w@](?!:)/
const BROWSER_EXTERNAL = '__vite-browser-external'
const OPTIONAL_PEER = '__vite-optional-peer-dep'

/**
 * A path in the directory that `args` is resolved in, also if the importer is a virtual module.
 * @param {OnResolveArgs} args
 */
const getImporterPath = ({ importer, resolveDir }) =>
  toPosix(path.dirname(importer) === resolveDir ? importer : path.join(resolveDir, 'package.json'))

/**
 * @param {Host} host
 * @returns {Plugin}
 */
const createResolverPlugin = ({ environment, overrides, entryFilter }) => ({
  name: 'vite:dep-pre-bundle',
  setup(build) {
    const { conditions, mainFields, resolveExtensions: extensions, preserveSymlinks, alias = {} } = overrides
    const options = Object.entries({ conditions, mainFields, extensions, preserveSymlinks }).filter(
      ([, value]) => value !== undefined,
    )
    const [resolveImport, resolveRequire] = [false, true].map(isRequire =>
      environment
        .getTopLevelConfig()
        .createResolver({ ...Object.fromEntries(options), asSrc: false, scan: true, isRequire }),
    )
    const overriddenAliases = createPackageFilter(Object.keys(alias))

    /** @param {OnResolveArgs} args */
    async function resolveWithVite(args) {
      if (!PACKAGE_SPECIFIER.test(args.path) || overriddenAliases.test(args.path)) return undefined
      // Vite throws for a subpath that a package does not export, which counts as unresolved here.
      return (args.kind === 'require-call' ? resolveRequire : resolveImport)(args.path, getImporterPath(args)).catch(
        () => undefined,
      )
    }

    /**
     * @param {OnResolveArgs} args
     * @returns {Promise<OnResolveResult | undefined>}
     */
    async function resolvePackage(args) {
      const { path: specifier, kind, importer, resolveDir } = args
      const id = await resolveWithVite(args)
      if (id === BROWSER_EXTERNAL) return resolveAsEmpty(specifier)
      // One of Node's modules, which the externals plugin reports.
      if (id?.startsWith(BROWSER_EXTERNAL)) return undefined
      if (id?.startsWith(OPTIONAL_PEER))
        return resolveAsThrowing(`The optional dependency "${specifier}" is not installed`)
      // Only Vite's plugins know which framework a package's JSX is for.
      if (id && /\.[jt]sx$/.test(id) && !entryFilter.test(id)) return resolveAsExternal(id, kind)

      // This adds the package's `sideEffects`, and lets the assets plugin see the path.
      const file = id && path.isAbsolute(id) ? id : specifier
      const resolved = await build.resolve(file, {
        kind,
        importer,
        resolveDir,
        with: args.with,
        pluginData: RESOLVED_BY_SERVER,
      })
      if (!resolved.errors.length) return resolved
      // A Vite plugin may resolve an import, and a `require` may never run.
      return kind === 'require-call' ? resolveAsThrowing(`Cannot find module "${specifier}"`) : { external: true }
    }

    /** @type {Map<string, Promise<OnResolveResult | undefined>>} */
    const resolutions = new Map()
    // A filter cannot select by `kind`, and a URL can be any text.
    build.onResolve({ filter: /^/ }, args => {
      const { path: specifier, kind, resolveDir, pluginData } = args
      if (kind === 'url-token') return resolveFileUrl(args, () => resolveWithVite(args))
      if (
        pluginData === RESOLVED_BY_SERVER ||
        kind === 'entry-point' ||
        specifier.startsWith('.') ||
        path.isAbsolute(specifier)
      )
        return
      return resolutions.getOrInsertComputed([kind, resolveDir, specifier, args.with.type].join('\0'), () =>
        resolvePackage(args),
      )
    })
  },
})

/**
 * Loads a file with an unknown extension as JavaScript. If it is not, as when a computed `require` matches a source map,
 * the error is thrown when the module is evaluated.
 * @type {Plugin}
 */
const unknownExtensionsPlugin = {
  name: 'unknown-extensions',
  setup(build) {
    const filter = new RegExp(
      `(?<!\\.[cm]?[jt]sx?|\\.json|${createAlternation(Object.keys(build.initialOptions.loader ?? {}))})$`,
    )
    const loadedFiles = new Set()
    build.onLoad({ filter, namespace: 'file' }, ({ path: file, with: attributes }) => {
      if (attributes.type) return
      loadedFiles.add(file)
      return { contents: fs.readFileSync(file) }
    })
    build.onTransform({ filter, namespace: 'file' }, async ({ path: file, contents, loader }) => {
      if (
        !loadedFiles.has(file) ||
        (await rbundle.transform(contents, { loader, logLevel: 'silent' }).catch(() => false))
      )
        return
      const text = `No loader is configured for ${file}, which is not JavaScript`
      return { contents: `module.exports = {}; throw new Error(${JSON.stringify(text)})`, loader: 'js' }
    })
  },
}

module.exports = { createResolverPlugin, getImporterPath, unknownExtensionsPlugin }
