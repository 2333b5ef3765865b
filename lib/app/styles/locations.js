// Converts the positions that Sass and PostCSS report to message locations.
'use strict'

/**
 * @param {string} file
 * @param {number} line Counts from 1.
 * @param {string} lineText
 * @param {number} startColumn Counts UTF-16 code units from 0.
 * @param {number} [endColumn] By default, the end of the line.
 * @returns {Partial<import('../../../index.js').Location>}
 */
function createLocation(file, line, lineText, startColumn, endColumn) {
  const column = Buffer.byteLength(lineText.slice(0, startColumn))
  return { file, line, lineText, column, length: Buffer.byteLength(lineText.slice(startColumn, endColumn)) }
}

module.exports = { createLocation }
