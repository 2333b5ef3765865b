// The snapshot.txt of a case: the messages and the output files of its first variant.
'use strict'

const { isUtf8 } = require('node:buffer')
const fs = require('node:fs')
const path = require('node:path')
const { HELPER_NAMES } = require('../runtime.js')

// A declaration of a runtime helper or of a linker intrinsic: one line, and the indented and closing lines after it.
const HELPER_PATTERN = new RegExp(
  String.raw`^( *)(?:function|var) (__(?!dirname|filename)\w+|${HELPER_NAMES.join('|')})(?:\(.*\) \{| = .*|;)$(?:\n\1[ })].*)*`,
  'gm',
)

function formatContents(contents) {
  if (!isUtf8(contents) || contents.includes(0)) return `${contents.length} bytes of binary data\n`
  // The bodies of the helpers would be most of the text, and an edit to one would change every snapshot.
  return contents.toString().replace(HELPER_PATTERN, '$1/* helper $2 */')
}

function formatMessage({ text, location, notes = [] }) {
  const position = location ? `${location.file}:${location.line}:${location.column}: ` : ''
  return `${position}${text}\n${notes.map(note => `  ${formatMessage(note)}`).join('')}`
}

/** `referenceStdout`, if the case has a reference, is included so that a reader sees what the program prints. */
function formatSnapshot({ errors, warnings, outputs }, referenceStdout) {
  const formatSection = (title, text) => `---------- ${title} ----------\n${text}`
  return [
    ...errors.map(error => formatSection('error', formatMessage(error))),
    ...warnings.map(warning => formatSection('warning', formatMessage(warning))),
    ...outputs.map(({ name, contents }) => formatSection(name, formatContents(contents))),
    ...(referenceStdout ? [formatSection('stdout', referenceStdout)] : []),
  ].join('\n')
}

/** Compares `actual` with the snapshot in `directory`. A missing snapshot is written, except in CI. */
function expectSnapshot(directory, actual) {
  const snapshotPath = path.join(directory, 'snapshot.txt')
  const isMissing = !fs.existsSync(snapshotPath)
  if (process.env.UPDATE_SNAPSHOTS || (isMissing && !process.env.CI)) {
    fs.writeFileSync(snapshotPath, actual)
    return
  }
  try {
    expect(actual).toBe(fs.readFileSync(snapshotPath, 'utf8'))
  } catch (error) {
    const problem = isMissing ? 'is missing' : 'differs from the output'
    throw new Error(`snapshot.txt ${problem}. Run with UPDATE_SNAPSHOTS=1 to write it.`, {
      cause: error,
    })
  }
}

module.exports = { expectSnapshot, formatSnapshot }
