// Selects the declarations that the entry points reach, puts each beside its script, and rewrites their imports.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const rbundle = require('../../index.js')
const { isDeclaration, isInDirectory, isScript, toDeclarationPath } = require('./compiler.js')
const { readText } = require('./diagnostics.js')
const { listSpecifiers, replaceSpecifiers } = require('./specifiers.js')

/** @import { PluginBuild } from '../../index.js' */
/** @import { Compilation } from './compiler.js' */
/** @import { EncodedOptions, LinkedScripts } from './main.js' */
/** @import { Specifier } from './specifiers.js' */

/**
 * @typedef {object} Declarations The declarations of one source.
 * @property {string} text
 * @property {Map<string, string | null>} targets By `getSpecifierKey`: the source that each specifier refers to, or
 *   `null` for a file of the project that has no declarations.
 */

const RESOLVE_EXTENSIONS = ['.ts', '.tsx', '.d.ts', '.js', '.jsx', '.json']

/** @param {Specifier} specifier */
const getSpecifierKey = ({ kind, path: specifierPath }) => `${kind}:${specifierPath}`

/** @param {string} file */
const isJson = file => file.endsWith('.json')

/**
 * Returns a function that resolves an import as the build does, with the `paths` of tsconfig and the `imports` of
 * package.json. The context is never disposed, since the process is about to exit.
 * @param {EncodedOptions} options
 * @returns {Promise<(specifier: string, importer: string) => Promise<string | undefined>>}
 */
async function createResolver({ tsconfig, tsconfigRaw, external, packages }) {
  /** @type {PluginBuild} */
  let build
  await rbundle.context({
    ...{ tsconfig, tsconfigRaw, external, packages },
    bundle: true,
    logLevel: 'silent',
    resolveExtensions: RESOLVE_EXTENSIONS,
    plugins: [{ name: 'declarations', setup: pluginBuild => void (build = pluginBuild) }],
  })
  return async (specifier, importer) => {
    for (const candidate of isScript(specifier) ? [specifier, toDeclarationPath(specifier)] : [specifier]) {
      const result = await build.resolve(candidate, { kind: 'import-statement', resolveDir: path.dirname(importer) })
      if (result.errors.length === 0) return result.external ? undefined : result.path
    }
    return undefined
  }
}

/**
 * Reads the declarations of `entryFiles` and of the sources that those refer to, transitively.
 * @param {Compilation} compilation
 * @param {string[]} entryFiles
 * @param {EncodedOptions} options
 */
async function collectDeclarations({ inputFiles, getEmittedPath }, entryFiles, options) {
  const resolveImport = await createResolver(options)
  const programFiles = new Set(inputFiles)
  /** @param {string} source */
  const isCopied = source => isDeclaration(source) || isJson(source)

  /** @type {(specifier: Specifier, importer: string) => Promise<string | null | undefined>} */
  async function findTarget({ kind, path: specifier }, importer) {
    const textPath = isCopied(importer) ? importer : getEmittedPath(importer)
    const file =
      kind === 'reference' ? path.resolve(textPath, '..', specifier) : await resolveImport(specifier, importer)
    if (!file || file.split(path.sep).includes('node_modules')) return undefined
    if (isScript(file) && !isCopied(file) && fs.existsSync(getEmittedPath(file))) return file
    // A package that is linked from a workspace has its own declarations.
    if (!specifier.startsWith('.') && !isInDirectory(process.cwd(), file)) return undefined
    const candidates = [file, toDeclarationPath(file), `${file}.d.ts`]
    return candidates.find(candidate => isCopied(candidate) && programFiles.has(candidate)) ?? null
  }

  /** @type {Map<string, Declarations>} */
  const declarationsBySource = new Map()
  // Iteration also visits the sources that are added to the set.
  const sources = new Set(entryFiles)
  for (const source of sources) {
    const text = readText(isCopied(source) ? source : getEmittedPath(source))
    const specifiers = isJson(source) ? [] : listSpecifiers(text)
    const results = await Promise.all(specifiers.map(specifier => findTarget(specifier, source)))
    const targets = new Map()
    for (const [index, target] of results.entries()) {
      if (target !== undefined) targets.set(getSpecifierKey(specifiers[index]), target)
      if (target) sources.add(target)
    }
    declarationsBySource.set(source, { text, targets })
  }
  return declarationsBySource
}

/**
 * Returns the path that imports of each of `sources` name: its script, or where that script would be.
 * @param {string[]} sources
 * @param {LinkedScripts} linked
 * @param {string} outputDirectory
 */
function assignScriptPaths(sources, { scripts, outbase }, outputDirectory) {
  const scriptPaths = new Map(
    scripts.filter(({ source }) => isScript(source)).map(({ source, output }) => [source, output]),
  )
  const usedPaths = new Set(scripts.map(({ output }) => toDeclarationPath(output).toLowerCase()))
  const extension = /\.[cm]?js$/.exec([...scriptPaths.values()][0])?.[0] ?? '.js'
  for (const source of sources.toSorted()) {
    if (scriptPaths.has(source)) continue
    const segments = path.relative(outbase, source).split(path.sep)
    const mirroredPath = path.join(outputDirectory, ...segments.map(segment => (segment === '..' ? '_.._' : segment)))
    if (isJson(source)) {
      scriptPaths.set(source, mirroredPath)
      continue
    }
    const stem = mirroredPath.replace(/(\.d)?\.\w+$/, '')
    let scriptPath = stem + extension
    for (let suffix = 2; usedPaths.has(toDeclarationPath(scriptPath).toLowerCase()); suffix++) {
      scriptPath = stem + suffix + extension
    }
    usedPaths.add(toDeclarationPath(scriptPath).toLowerCase())
    scriptPaths.set(source, scriptPath)
  }
  return scriptPaths
}

/**
 * @param {Compilation} compilation
 * @param {string[]} entryFiles
 * @param {LinkedScripts} linked
 * @param {EncodedOptions} options
 * @param {string} outputDirectory
 * @returns {Promise<[path: string, text: string][]>}
 */
async function createOutputs(compilation, entryFiles, linked, options, outputDirectory) {
  const declarationsBySource = await collectDeclarations(compilation, entryFiles, options)
  const scriptPaths = assignScriptPaths([...declarationsBySource.keys()], linked, outputDirectory)
  const inputFiles = new Set(compilation.inputFiles)
  /** @param {string} source */
  const getScriptPath = source => /** @type {string} */ (scriptPaths.get(source))

  /** @type {(specifier: Specifier, target: string | null | undefined, outputPath: string) => string | null | undefined} */
  function rewriteSpecifier({ kind }, target, outputPath) {
    // A bare import of a style sheet or an asset declares nothing, and would not resolve.
    if (!target) return target === null && kind === 'bare-import' ? null : undefined
    const file = kind === 'reference' ? toDeclarationPath(getScriptPath(target)) : getScriptPath(target)
    const relativePath = path.relative(path.dirname(outputPath), file).replaceAll(path.sep, '/')
    return relativePath.startsWith('../') ? relativePath : `./${relativePath}`
  }

  /** @type {[string, string][]} */
  const files = []
  for (const [source, { text, targets }] of declarationsBySource) {
    // A file can be several entry points.
    const entries = linked.scripts.filter(script => script.isEntry && script.source === source)
    for (const scriptPath of new Set([getScriptPath(source), ...entries.map(({ output }) => output)])) {
      const outputPath = isJson(source) ? scriptPath : toDeclarationPath(scriptPath)
      if (outputPath === source) continue
      if (inputFiles.has(outputPath)) {
        throw new Error(`Refusing to overwrite input file ${JSON.stringify(path.relative('', outputPath))}`)
      }
      /** @param {Specifier} specifier */
      const getReplacement = specifier =>
        rewriteSpecifier(specifier, targets.get(getSpecifierKey(specifier)), outputPath)
      files.push([outputPath, isJson(source) ? text : replaceSpecifiers(text, getReplacement)])
    }
  }
  return files
}

module.exports = { createOutputs }
