// `--analyze`: the bytes that each package contributes to the outputs.
'use strict'

const { formatSize } = require('../../api/binding.js')

/** Matches up to the last `node_modules`, and captures the name of the package. */
const PACKAGE_PATTERN = /^(?:.*\/)?node_modules\/((?:@[^/]+\/)?[^/]+)(?=\/)/s

/**
 * Returns the package that contains the metafile input `inputPath`, or `undefined` for a file of the project.
 * @param {string} inputPath
 */
function findPackage(inputPath) {
  const [directory, name] = PACKAGE_PATTERN.exec(inputPath.replace(/^[^/]*:(?!\/)/, '')) ?? []
  return directory ? { directory, name } : undefined
}

/** @param {import('../../../index.js').Metafile} metafile */
function formatPackageTable(metafile) {
  /** @type {Map<string, { name: string, byteCount: number, inputPaths: Set<string> }>} By package directory. */
  const groups = new Map()
  let totalByteCount = 0
  let attributedByteCount = 0
  for (const [outputPath, output] of Object.entries(metafile.outputs)) {
    if (outputPath.endsWith('.map')) continue
    totalByteCount += output.bytes
    for (const [inputPath, { bytesInOutput }] of Object.entries(output.inputs)) {
      if (bytesInOutput === 0) continue
      const { directory, name } = findPackage(inputPath) ?? { directory: '', name: '(project)' }
      const group = groups.getOrInsertComputed(directory, () => ({ name, byteCount: 0, inputPaths: new Set() }))
      group.byteCount += bytesInOutput
      group.inputPaths.add(inputPath)
      attributedByteCount += bytesInOutput
    }
  }

  /** @type {(label: string, byteCount: number, moduleCount: number | string) => string[]} */
  const createRow = (label, byteCount, moduleCount) => {
    const percent = ((100 * byteCount) / (totalByteCount || 1)).toFixed(1)
    return [label, formatSize(byteCount), `${percent}%`, String(moduleCount)]
  }
  const copiesByName = Map.groupBy(groups.values(), group => group.name)
  const rows = [['Package', 'Size', 'Share', 'Modules']]
  for (const [directory, group] of [...groups].sort(([, left], [, right]) => right.byteCount - left.byteCount)) {
    const label = copiesByName.get(group.name)?.length === 1 ? group.name : `${group.name} (${directory})`
    rows.push(createRow(label, group.byteCount, group.inputPaths.size))
  }
  if (totalByteCount > attributedByteCount) rows.push(createRow('(other)', totalByteCount - attributedByteCount, ''))
  rows.push(createRow('Total', totalByteCount, ''))

  const widths = rows[0].map((_, column) => Math.max(...rows.map(row => row[column].length)))
  /** @type {(cell: string, column: number) => string} */
  const padCell = (cell, column) => (column === 0 ? cell.padEnd(widths[column]) : cell.padStart(widths[column]))
  return rows.map(row => `  ${row.map(padCell).join('  ').trimEnd()}\n`).join('')
}

module.exports = { findPackage, formatPackageTable }
