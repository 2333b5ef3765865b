// Bundles dependencies as split ES modules, in memory.
'use strict'

const path = require('node:path')
const rbundle = require('../../index.js')
const { digestBytes } = require('./digest.js')
const { generateExports, findExportNames, isCommonJs, findStarExportedCommonJs } = require('./commonjs.js')
const { ASSET_EXTENSIONS } = require('../app/extensions.js')
const { createAssetsPlugin, createExternalsPlugin, findOptionalPeer } = require('./externals.js')
const { getInstalledDirectory, toPosix } = require('./specifiers.js')

/** @import { BuildFailure, Loader, Metafile, PluginBuild } from '../../index.js' */
/** @import { BuildConfig, Settings } from './options.js' */
/** @import { Target } from './manifest.js' */
/**
 * @typedef {object} Entry
 * @property {string} name
 * @property {string[]} specifiers
 * @property {string} file
 * @property {boolean} commonjs
 * @property {string[]} [knownExports] The exports of the ES module that `file` replaces.
 * @property {{ files: string[], ownExports: string[] }} [starExports] The CommonJS files behind its `export *`.
 */

/** @type {Record<string, Loader>} */
const ASSET_LOADERS = Object.fromEntries([...ASSET_EXTENSIONS, '.wasm'].map(extension => [extension, 'file']))

/**
 * The text of a module that gives names to an entry's CommonJS exports.
 * @param {Entry} entry
 * @param {Settings['namedExports']} namedExports
 * @param {PluginBuild} build
 */
async function createFacade({ file, specifiers, knownExports, starExports }, namedExports, build) {
  const quoted = JSON.stringify(file)
  if (namedExports === false && !starExports && !knownExports) return `export default require(${quoted})`
  const added = specifiers.flatMap(specifier =>
    namedExports && Object.hasOwn(namedExports, specifier) ? namedExports[specifier] : [],
  )
  const names = [...added, ...(knownExports ?? []), ...(await findExportNames(starExports?.files ?? [file], build))]
  if (starExports) {
    return `import * as exported from ${quoted}
      export { ${starExports.ownExports.map(name => JSON.stringify(name))} } from ${quoted}
      ${generateExports(names.filter(name => !starExports.ownExports.includes(name)))}`
  }
  return `var value = require(${quoted}), exported = Object(value)
    export default exported.__esModule && 'default' in exported ? exported.default : value
    ${generateExports(names)}`
}

/**
 * @param {Entry[]} entries
 * @param {string[]} optionalPeers
 * @param {Settings} settings
 * @param {BuildConfig} config
 */
function buildEntries(entries, optionalPeers, settings, { options, serverPlugins, userPlugins, resolvers }) {
  const { root, cacheDir, assets, namedExports } = settings
  const byName = new Map(entries.map(entry => [entry.name, entry]))
  /** @param {PluginBuild} build */
  function setup(build) {
    build.onResolve({ filter: /^facade:/ }, ({ path: name }) => ({ path: name.split(':')[1], namespace: 'facade' }))
    build.onLoad({ filter: /^/, namespace: 'facade' }, async ({ path: name }) => ({
      contents: await createFacade(/** @type {Entry} */ (byName.get(name)), namedExports, build),
      resolveDir: root,
    }))
  }
  return rbundle.build({
    sourcemap: true,
    ...options,
    define: { 'process.env.NODE_ENV': '"development"', ...options.define },
    loader: { ...ASSET_LOADERS, ...options.loader },
    absWorkingDir: root,
    entryPoints: entries.map(({ name, file, commonjs, starExports }) => ({
      in: commonjs || starExports ? `facade:${name}` : file,
      out: name,
    })),
    bundle: true,
    splitting: true,
    format: 'esm',
    outdir: cacheDir,
    entryNames: '[name]-[hash]',
    metafile: true,
    write: false,
    logLevel: 'silent',
    plugins: [
      { name: 'prebundle', setup },
      ...serverPlugins,
      createExternalsPlugin(settings, optionalPeers),
      ...userPlugins,
      ...resolvers,
      ...(assets === 'external' ? [createAssetsPlugin(settings)] : []),
    ],
  })
}

/**
 * @param {Entry} entry
 * @param {Metafile} metafile
 */
function findOutput({ name }, { outputs }) {
  const isNamed = (/** @type {string} */ file) => path.basename(file).replace(/-\w+\.js$/, '') === name
  return /** @type {[string, Metafile['outputs'][string]]} */ (Object.entries(outputs).find(([file]) => isNamed(file)))
}

/**
 * Corrects `entry` by the module formats that only `metafile` shows. Returns `entry` itself if it was right.
 * @param {Entry} entry
 * @param {Metafile} metafile
 * @param {Metafile['inputs'][string]['imports']} imports The imports of every input.
 * @param {string} root
 * @returns {Entry}
 */
function reviseEntry(entry, metafile, imports, root) {
  const input = toPosix(path.relative(root, entry.file))
  const format = metafile.inputs[input]?.format
  // A plugin may have converted the file to an ES module.
  if (entry.commonjs) return format === 'esm' ? { ...entry, commonjs: false } : entry
  if (format === 'cjs') return { ...entry, commonjs: true }

  // Where other dependencies use only a package's CommonJS build, the app must share it.
  const directory = getInstalledDirectory(entry.file)
  const required =
    directory &&
    imports.find(
      ({ kind, original = '', path: target }) =>
        kind === 'require-call' &&
        entry.specifiers.includes(original) &&
        metafile.inputs[target]?.format === 'cjs' &&
        getInstalledDirectory(path.resolve(root, target)) === directory,
    )
  const { exports } = findOutput(entry, metafile)[1]
  if (required && !imports.some(({ path: target }) => target === input)) {
    const file = path.resolve(root, required.path)
    const isWrapper = metafile.inputs[input]?.imports.some(({ path: target }) => target === required.path)
    if (!isWrapper) return { ...entry, file, commonjs: true, knownExports: exports }
  }

  const files = findStarExportedCommonJs(input, metafile.inputs, root)
  return files.length ? { ...entry, starExports: { files, ownExports: exports } } : entry
}

/**
 * @param {Target[]} targets
 * @param {Settings} settings
 * @param {BuildConfig} config
 */
async function bundleTargets(targets, settings, config) {
  const { root, namedExports } = settings
  /** @type {Entry[]} */
  let entries = targets.map(({ source, specifiers }) => {
    // The suffix distinguishes specifiers that differ only in punctuation or case, and two versions of a package.
    const suffix = digestBytes(toPosix(path.relative(root, source))).slice(0, 6)
    const name = `${specifiers[0].replace(/[^\w-]+/g, '_').slice(-80)}_${suffix}`
    return { name, specifiers, file: source, commonjs: isCommonJs(source) }
  })

  /** @type {string[]} */
  let optionalPeers = []
  let result = await buildEntries(entries, optionalPeers, settings, config).catch(
    (/** @type {BuildFailure} */ failure) => {
      optionalPeers = failure.errors?.flatMap(error => findOptionalPeer(error, root) ?? []) ?? []
      if (!optionalPeers.length) throw failure
      return buildEntries(entries, optionalPeers, settings, config)
    },
  )

  const imports = Object.values(result.metafile.inputs).flatMap(input => input.imports)
  const revised = entries.map(entry => reviseEntry(entry, result.metafile, imports, root))
  if (revised.some((entry, index) => entry !== entries[index])) {
    entries = revised
    result = await buildEntries(entries, optionalPeers, settings, config)
  }

  const { metafile, outputFiles, warnings } = result
  const modules = entries.map(entry => {
    const [file, { exports, cssBundle }] = findOutput(entry, metafile)
    // Without `namedExports`, `commonjs` tells the server that the default export is `module.exports`.
    const commonjs = entry.commonjs && !(namedExports === false && entry.knownExports)
    return { file: path.basename(file), css: cssBundle && path.basename(cssBundle), exports, commonjs }
  })
  return {
    modules,
    outputFiles,
    warnings,
    inputs: Object.keys(metafile.inputs).map(input => path.resolve(root, input)),
  }
}

module.exports = { bundleTargets }
