// Resolves the imports of dependencies that are not bundled: excluded packages, Node's modules, absent optional peers, assets.
'use strict'

const { builtinModules } = require('node:module')
const path = require('node:path')
const { ASSET_EXTENSIONS, COMPONENT_EXTENSIONS, STYLE_EXTENSIONS } = require('../app/extensions.js')
const {
  SCRIPT_EXTENSION,
  createAlternation,
  createPackageFilter,
  getInstalledDirectory,
  getPackageName,
  readNearestPackage,
  toPosix,
} = require('./specifiers.js')

/** @import { Message, OnResolveArgs, OnResolveResult, Plugin } from '../../index.js' */
/** @import { Settings } from './options.js' */

/** The `pluginData` of a `build.resolve` call for a path that the server's resolver has chosen. */
const RESOLVED_BY_SERVER = Symbol('resolved by the server')

/** Files that `assets: 'external'` leaves to the server. */
const SERVED_EXTENSIONS = [...ASSET_EXTENSIONS, ...STYLE_EXTENSIONS, ...COMPONENT_EXTENSIONS, '.txt', '.wasm']

/**
 * Leaves `specifier` to the browser. There is no `require` there, so a call goes through a module that imports it.
 * @param {string} specifier
 * @param {OnResolveArgs['kind']} kind
 * @returns {OnResolveResult}
 */
const resolveAsExternal = (specifier, kind) =>
  kind === 'require-call' ? { path: specifier, namespace: 'required' } : { path: specifier, external: true }

/** @type {(specifier: string) => OnResolveResult} */
const resolveAsEmpty = specifier => ({ path: specifier, namespace: 'empty' })

/**
 * A module that throws an error with `message` when it is evaluated.
 * @param {string} message
 * @returns {OnResolveResult}
 */
const resolveAsThrowing = message => ({ path: message, namespace: 'error' })

/**
 * Also loads the modules of the three `resolveAs` functions.
 * @param {Settings} settings
 * @param {string[]} optionalPeers
 * @returns {Plugin}
 */
const createExternalsPlugin = ({ exclude, server }, optionalPeers) => ({
  name: 'externals',
  setup(build) {
    build.onResolve({ filter: /^/, namespace: 'required' }, ({ path: specifier, kind }) =>
      resolveAsExternal(specifier, kind),
    )
    build.onResolve({ filter: createPackageFilter(exclude) }, ({ path: specifier, kind, pluginData }) => {
      if (pluginData !== RESOLVED_BY_SERVER && kind !== 'url-token') return resolveAsExternal(specifier, kind)
    })
    // Under Vite, `require` of an ES module always gives its namespace.
    const unwrapDefault = server ? '' : "Object.keys(exported).join() === 'default' ? exported.default : "
    build.onLoad({ filter: /^/, namespace: 'required' }, ({ path: specifier }) => ({
      contents: `import * as exported from ${JSON.stringify(specifier)}
        module.exports = ${unwrapDefault}{ __esModule: true, ...exported }`,
    }))

    const nestedCall = Symbol('externals')
    const optional = createPackageFilter(optionalPeers)
    const filter = new RegExp(`^node:|${createPackageFilter(builtinModules).source}|${optional.source}`)
    build.onResolve({ filter }, async ({ path: specifier, kind, importer, resolveDir, pluginData }) => {
      if (pluginData === nestedCall || kind === 'url-token') return
      const { errors } = await build.resolve(specifier, { kind, importer, resolveDir, pluginData: nestedCall })
      if (!errors.length) return
      if (optional.test(specifier)) return resolveAsThrowing(`The optional dependency "${specifier}" is not installed`)
      const text = `"${specifier}" is built into Node, and is an empty module in the browser`
      return { ...resolveAsEmpty(specifier), warnings: [{ text }] }
    })
    build.onLoad({ filter: /^/, namespace: 'empty' }, () => ({ contents: 'module.exports = {}' }))
    build.onLoad({ filter: /^/, namespace: 'error' }, ({ path: message }) => ({
      contents: `module.exports = {}; throw new Error(${JSON.stringify(message)})`,
    }))
  },
})

/**
 * Leaves style sheets, assets and components to the server, unless the user has set up their extension for bundling.
 * @param {Settings} settings
 * @returns {Plugin}
 */
const createAssetsPlugin = ({ bundleOptions, server }) => ({
  name: 'assets',
  setup(build) {
    const nestedCall = Symbol('assets')
    const extensions = SERVED_EXTENSIONS.filter(
      extension => !bundleOptions.loader?.[extension] && !server?.entryFilter.test(extension),
    )
    const filter = new RegExp(`\\?|${createAlternation(extensions)}$`, 'i')
    build.onResolve({ filter }, async ({ path: specifier, kind, resolveDir, pluginData, with: attributes }) => {
      if (
        pluginData === nestedCall ||
        kind === 'url-token' ||
        attributes.type === 'text' ||
        attributes.type === 'bytes'
      )
        return
      const {
        path: file,
        suffix,
        external,
        namespace,
      } = await build.resolve(specifier, { kind, resolveDir, pluginData: nestedCall })
      if (namespace === 'file' && !external && (suffix || !SCRIPT_EXTENSION.test(file)))
        return resolveAsExternal(toPosix(file) + suffix, kind)
    })
  },
})

/**
 * The package that `error` could not find, if its importer lists it as an optional peer.
 * @param {Message} error
 * @param {string} root
 */
function findOptionalPeer({ text, location }, root) {
  const specifier = /^Could not resolve "(.*)"$/.exec(text)?.[1]
  const directory = location && getInstalledDirectory(path.resolve(root, location.file))
  if (!specifier || !directory) return undefined
  const name = getPackageName(specifier)
  const isOptional = readNearestPackage(path.join(directory, 'package.json')).peerDependenciesMeta?.[name]?.optional
  return isOptional ? name : undefined
}

module.exports = {
  RESOLVED_BY_SERVER,
  createAssetsPlugin,
  createExternalsPlugin,
  findOptionalPeer,
  resolveAsEmpty,
  resolveAsExternal,
  resolveAsThrowing,
}
