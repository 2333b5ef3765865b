// `--analyze=html`: fills treemap.html with the sizes and the importers of the inputs.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { findPackage } = require('./packages.js')

/** @import { Metafile } from '../../../index.js' */

/**
 * Maps each input to the import that reaches it on a shortest path from an entry point.
 * @param {Metafile} metafile
 */
function findNearestImporters({ inputs, outputs }) {
  const importedPaths = new Set(Object.values(inputs).flatMap(input => input.imports.map(record => record.path)))
  const entryPaths = Object.values(outputs).flatMap(output => output.entryPoint ?? [])
  // The target of an `import()` is an entry point of the metafile too, so those start a path only as a last resort.
  const rootPaths = [...entryPaths.filter(entryPath => !importedPaths.has(entryPath)), ...entryPaths]
  /** @type {Map<string, [importer: string, kind: string] | null>} */
  const importers = new Map()
  for (const rootPath of rootPaths) {
    if (importers.has(rootPath)) continue
    importers.set(rootPath, null)
    const pendingPaths = [rootPath]
    for (const importer of pendingPaths) {
      for (const record of inputs[importer]?.imports ?? []) {
        if (record.external || importers.has(record.path)) continue
        importers.set(record.path, [importer, record.kind])
        pendingPaths.push(record.path)
      }
    }
  }
  return importers
}

/**
 * Splits `inputPath` into the levels of the treemap. A package is one level, wherever it is installed.
 * @param {string} inputPath
 */
function splitInputPath(inputPath) {
  const found = findPackage(inputPath)
  if (!found) return inputPath.split('/')
  return [found.name, ...inputPath.slice(inputPath.indexOf(found.directory) + found.directory.length + 1).split('/')]
}

/** @param {Metafile} metafile */
function renderTreemap(metafile) {
  const modules = []
  for (const [outputPath, output] of Object.entries(metafile.outputs)) {
    for (const [inputPath, { bytesInOutput }] of Object.entries(output.inputs)) {
      if (bytesInOutput > 0) modules.push([inputPath, bytesInOutput, [outputPath, ...splitInputPath(inputPath)]])
    }
  }
  const json = JSON.stringify({ modules, importers: [...findNearestImporters(metafile)] })
  const template = fs.readFileSync(path.join(__dirname, 'treemap.html'), 'utf8')
  // Without `<`, no name can end the script element or open a comment in it.
  return template.replace('{{data}}', () => json.replaceAll('<', '\\u003c'))
}

module.exports = { renderTreemap }
