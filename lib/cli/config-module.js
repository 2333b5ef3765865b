// Evaluates a config file. It is bundled first, so that it may use any TypeScript, either module system whatever the
// `type` of its package, and imports without extensions, and so that `rbundle dev` can evaluate it again.
'use strict'

const { registerHooks, setSourceMapsSupport } = require('node:module')
const path = require('node:path')
const { pathToFileURL } = require('node:url')
const rbundle = require('../../index.js')

const REQUIRE_BANNER = "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);"

let evaluationCount = 0

/** @type {import('../../index.js').Plugin} Keeps the path of each module its own, instead of that of the bundle. */
const MODULE_PATH_PLUGIN = {
  name: 'config',
  setup(build) {
    build.onTransform({ filter: /\.[cm]?[jt]s$/ }, ({ path: filePath, contents, loader }) => {
      if (!/import\.meta|__dirname|__filename/.test(contents)) return undefined
      const [url, filename, dirname] = [pathToFileURL(filePath), filePath, path.dirname(filePath)].map(value =>
        JSON.stringify(value),
      )
      const define = {
        'import.meta.url': url,
        'import.meta.filename': filename,
        'import.meta.dirname': dirname,
        __filename: filename,
        __dirname: dirname,
      }
      try {
        const { code, map } = rbundle.transformSync(contents, { define, loader, platform: 'node', sourcemap: true })
        return { contents: code, map }
      } catch {
        // The build reports the same syntax error, with its path.
        return undefined
      }
    })
  },
}

/**
 * Imports `source` as if it were at `filePath`, without a temporary file.
 * @type {(filePath: string, source: string) => Promise<any>}
 */
async function importSource(filePath, source) {
  const url = `${pathToFileURL(filePath)}?evaluation=${++evaluationCount}`
  const hooks = registerHooks({
    resolve: (specifier, context, next) => (specifier === url ? { url, shortCircuit: true } : next(specifier, context)),
    load: (loadedUrl, context, next) =>
      loadedUrl === url ? { format: 'module', source, shortCircuit: true } : next(loadedUrl, context),
  })
  try {
    return await import(url)
  } finally {
    hooks.deregister()
  }
}

/**
 * Returns the default export of `configPath`, or the result of calling it.
 * @param {string} configPath
 * @param {object} environment
 * @param {string[]} configFiles Receives the paths of the imported files.
 * @returns {Promise<unknown>}
 */
async function evaluateConfig(configPath, environment, configFiles) {
  /** @param {string[]} files */
  function addConfigFiles(files) {
    configFiles.push(...new Set(files.map(file => path.resolve(file))).difference(new Set(configFiles)))
  }
  const buildPromise = rbundle.build({
    entryPoints: [configPath],
    outfile: `${configPath}.mjs`,
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    banner: { js: REQUIRE_BANNER },
    sourcemap: 'inline',
    sourcesContent: false,
    metafile: true,
    write: false,
    plugins: [MODULE_PATH_PLUGIN],
  })
  const { outputFiles, metafile } = await buildPromise.catch(failure => {
    // A failed build has no metafile, but an edit to a file that has an error must restart `rbundle dev`.
    addConfigFiles(failure.errors.flatMap((/** @type {any} */ error) => error.location?.file ?? []))
    throw failure
  })
  addConfigFiles(Object.keys(metafile.inputs))
  // Stack traces, and so the locations of errors, then refer to the sources.
  setSourceMapsSupport(true)
  try {
    const { default: config } = await importSource(configPath, outputFiles[0].text)
    return await (typeof config === 'function' ? config(environment) : config)
  } catch (thrown) {
    const { text, location } = require('../api/messages.js').createMessageFromThrown(thrown, 'config')
    throw Object.assign(new Error(`Cannot load ${path.relative('', configPath)}: ${text}`), { location })
  }
}

module.exports = { evaluateConfig }
