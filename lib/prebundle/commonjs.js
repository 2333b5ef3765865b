// Finds the names that CommonJS modules export, without running them.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { parse } = require('cjs-module-lexer')
const rbundle = require('../../index.js')
const { SCRIPT_EXTENSION, readNearestPackage } = require('./specifiers.js')

/** @import { Metafile, PluginBuild } from '../../index.js' */

/** From this size on, the lexer's WebAssembly build is faster despite its start-up time. */
const MIN_WASM_LEXER_LENGTH = 200_000
const EXPORT_STAR = /\bexport\s*\*\s*from\s*["']([^"']+)/g

/**
 * Returns `undefined` if `code` is an ES module or is not JavaScript.
 * @param {string} code
 * @param {typeof parse} [lexer]
 */
function lexCommonJs(code, lexer = parse) {
  try {
    return lexer(code)
  } catch {
    return undefined
  }
}

/** @param {string} file */
function isCommonJs(file) {
  const isDeclaredEsm =
    /\.m[jt]s$/.test(file) || (!/\.c[jt]s$/.test(file) && readNearestPackage(file).type === 'module')
  return SCRIPT_EXTENSION.test(file) && !isDeclaredEsm && lexCommonJs(fs.readFileSync(file, 'utf8')) !== undefined
}

/**
 * The names that `files` export or re-export.
 * @param {string[]} files
 * @param {PluginBuild} build
 */
async function findExportNames(files, build) {
  /** @type {string[][]} */
  const names = []
  const visited = new Set(files)
  for (const file of visited) {
    const code = fs.readFileSync(file, 'utf8')
    const lexerResults = [
      lexCommonJs(code, code.length > MIN_WASM_LEXER_LENGTH ? (await import('cjs-module-lexer')).parse : parse),
    ]
    if (lexerResults[0]?.reexports.length && code.includes('process.env.NODE_ENV')) {
      // Of two `module.exports = require(…)`, the lexer reports the last, which may be the one that does not run.
      const options = { define: build.initialOptions.define, minifySyntax: true }
      lexerResults.push(
        await rbundle.transform(code, options).then(
          folded => lexCommonJs(folded.code),
          () => undefined,
        ),
      )
    }
    names.push(lexerResults.flatMap(lexerResult => lexerResult?.exports ?? []))
    for (const specifier of lexerResults.flatMap(lexerResult => lexerResult?.reexports ?? [])) {
      const resolved = await build.resolve(specifier, { kind: 'require-call', resolveDir: path.dirname(file) })
      if (resolved.namespace === 'file' && !resolved.external && fs.existsSync(resolved.path))
        visited.add(resolved.path)
    }
  }
  return names.flat()
}

/**
 * The CommonJS inputs that an ES module re-exports with `export *`, directly or transitively. A bundle cannot name their exports.
 * @param {string} input
 * @param {Metafile['inputs']} inputs
 * @param {string} root
 */
function findStarExportedCommonJs(input, inputs, root) {
  // Inputs are listed after what they import, so one pass finds nearly all that cannot lead to CommonJS.
  const isPureEsm = new Set()
  for (const [name, { format, imports }] of Object.entries(inputs)) {
    if (format === 'esm' && imports.every(({ path: target }) => isPureEsm.has(target))) isPureEsm.add(name)
  }
  const visited = new Set([input])
  for (const name of visited) {
    if (inputs[name]?.format !== 'esm' || isPureEsm.has(name)) continue
    const file = path.resolve(root, name)
    if (!fs.existsSync(file)) continue
    const starExports = new Set([...fs.readFileSync(file, 'utf8').matchAll(EXPORT_STAR)].map(match => match[1]))
    for (const { original, path: target } of inputs[name].imports)
      if (starExports.has(original ?? target)) visited.add(target)
  }
  return [...visited]
    .filter(name => name !== input && inputs[name]?.format === 'cjs')
    .map(name => path.resolve(root, name))
    .filter(fs.existsSync)
}

/**
 * Statements that export each of `names` from the variable `exported`.
 * @param {string[]} names
 */
function generateExports(names) {
  const exportable = [...new Set(names)].filter(
    name => name !== 'default' && name !== '__esModule' && name.isWellFormed(),
  )
  return exportable
    .sort()
    .map(name => JSON.stringify(name))
    .map((quoted, index) => `var export${index} = exported[${quoted}]; export { export${index} as ${quoted} }\n`)
    .join('')
}

module.exports = { generateExports, findExportNames, isCommonJs, findStarExportedCommonJs }
