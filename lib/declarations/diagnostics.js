// Parses what `tsc --pretty false --listFiles` prints.
'use strict'

const fs = require('node:fs')
const path = require('node:path')

/** @import { Location, PartialMessage } from '../../index.js' */

const ERROR_PATTERN = /^(?:(.+?)\((\d+),(\d+)\): )?error (TS\d+): (.*)/
/** The compiler prints only where a range starts, so a message underlines the token there. */
const TOKEN_PATTERN = /^(?:"[^"]*"|'[^']*'|[\p{ID_Continue}$]+)/u

/** @param {string} file */
const readText = file => new TextDecoder().decode(fs.readFileSync(file))

/**
 * @param {string} output
 * @param {string[]} temporaryPaths A location in one of these files is omitted, because the user never sees them.
 * @returns {{ errors: PartialMessage[], files: string[] }}
 */
function parseCompilerOutput(output, temporaryPaths) {
  /** @type {Map<string, string[]>} */
  const linesByFile = new Map()

  /** @type {(file: string, line: number, column: number) => Partial<Location> | undefined} */
  function createLocation(file, line, column) {
    if (temporaryPaths.includes(file)) return undefined
    const lines = linesByFile.getOrInsertComputed(file, () => readText(file).split(/\r\n|[\r\n\u2028\u2029]/))
    const lineText = lines[line - 1] ?? ''
    return {
      file: path.relative('', file).replaceAll(path.sep, '/'),
      line,
      lineText,
      column: Buffer.byteLength(lineText.slice(0, column)),
      length: Buffer.byteLength(TOKEN_PATTERN.exec(lineText.slice(column))?.[0] ?? ''),
    }
  }

  /** @type {PartialMessage[]} */
  const errors = []
  const files = []
  for (const outputLine of output.split(/\r?\n/)) {
    const match = ERROR_PATTERN.exec(outputLine)
    if (match) {
      const [, file, line, column, code, text] = match
      const location = file ? createLocation(path.resolve(file), Number(line), Number(column) - 1) : undefined
      errors.push({ text: `${text} (${code})`, location, notes: [] })
    } else if (outputLine.startsWith(' ')) errors.at(-1)?.notes?.push({ text: outputLine.trim() })
    else if (path.isAbsolute(outputLine)) files.push(path.resolve(outputLine))
  }
  return { errors, files }
}

module.exports = { parseCompilerOutput, readText }
