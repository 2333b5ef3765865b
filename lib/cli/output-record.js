// Removes the outputs of earlier runs of `rbundle build`.
//
// The record is in the output directory, so that it is cached, copied and deleted with the files that it describes.
// It holds only checksums: deploying it reveals no file name, and no entry can lead outside the directory.
//
// Invariant: a file is removed only if a build wrote it, it is unchanged, and the current build does not use it.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { crc32 } = require('node:zlib')
const binding = require('../api/binding.js')

const RECORD_NAME = '.rbundle-outputs'
const READ_BUFFER = Buffer.allocUnsafeSlow(1 << 18)

/** @type {(outputDirectory: string, filePath: string) => string} */
function getPathChecksum(outputDirectory, filePath) {
  return crc32(path.relative(outputDirectory, filePath).replaceAll(path.sep, '/')).toString(16)
}

/**
 * Reads in pieces, because `public/` may hold large media files. Returns `undefined` unless `filePath` is a regular file.
 * @param {string} filePath
 */
function getContentChecksum(filePath) {
  const stats = fs.lstatSync(filePath, { throwIfNoEntry: false })
  if (!stats?.isFile()) return undefined
  const descriptor = fs.openSync(filePath, 'r')
  try {
    let checksum = 0
    for (let byteCount; (byteCount = fs.readSync(descriptor, READ_BUFFER));) {
      checksum = crc32(READ_BUFFER.subarray(0, byteCount), checksum)
    }
    return `${checksum.toString(16)}-${stats.size}`
  } finally {
    fs.closeSync(descriptor)
  }
}

/**
 * Lists the regular files under `directory`, without following symbolic links.
 * @type {(directory: string) => string[]}
 */
function listFiles(directory) {
  let entries
  try {
    entries = fs.readdirSync(directory, { withFileTypes: true })
  } catch {
    // No build wrote to an unreadable directory, such as the `lost+found` of a mounted volume.
    return []
  }
  return entries.flatMap(entry => {
    const entryPath = path.join(directory, entry.name)
    if (entry.isDirectory()) return listFiles(entryPath)
    return entry.isFile() ? [entryPath] : []
  })
}

/**
 * Compares file identities, since a link or a case-insensitive file system gives one file several paths.
 * @type {(filePath: string, otherPaths: string[]) => boolean}
 */
function isAnyOf(filePath, otherPaths) {
  const { dev, ino } = fs.statSync(filePath, { bigint: true })
  return otherPaths.some(otherPath => {
    const stats = fs.statSync(otherPath, { bigint: true, throwIfNoEntry: false })
    return stats?.dev === dev && stats.ino === ino
  })
}

/** @type {(filePath: string, outputDirectory: string) => void} Also removes the directories that become empty. */
function removeFile(filePath, outputDirectory) {
  fs.rmSync(filePath, { force: true })
  for (let directory = path.dirname(filePath); directory !== outputDirectory; directory = path.dirname(directory)) {
    if (fs.readdirSync(directory).length) return
    fs.rmdirSync(directory)
  }
}

/** @param {string} outputDirectory */
const hasOutputRecord = outputDirectory => fs.existsSync(path.join(outputDirectory, RECORD_NAME))

/** @type {(outputDirectory: string) => Map<string, string>} The content checksum of each file, by path checksum. */
function readRecord(outputDirectory) {
  const text = hasOutputRecord(outputDirectory) ? fs.readFileSync(path.join(outputDirectory, RECORD_NAME), 'utf8') : ''
  return new Map(Array.from(text.matchAll(/^(\w+) ([\w-]+)$/gm), ([, key, checksum]) => [key, checksum]))
}

/**
 * Records `outputPaths`, and removes the other recorded files if `inputPaths` is known.
 * @param {string} outputDirectory
 * @param {string[]} outputPaths
 * @param {string[] | undefined} inputPaths Absent for a build that failed after it wrote its outputs.
 */
function updateOutputRecord(outputDirectory, outputPaths, inputPaths) {
  const record = readRecord(outputDirectory)
  const obsoleteKeys = new Set(record.keys())
  for (const outputPath of outputPaths) {
    const key = getPathChecksum(outputDirectory, outputPath)
    const checksum = getContentChecksum(outputPath)
    if (checksum) record.set(key, checksum)
    obsoleteKeys.delete(key)
  }
  if (inputPaths && obsoleteKeys.size) {
    /** @param {string} filePath */
    const getFoldedName = filePath => path.basename(filePath).normalize().toLowerCase()
    const usedPathsByName = Map.groupBy([...outputPaths, ...inputPaths], getFoldedName)
    for (const filePath of listFiles(outputDirectory)) {
      const key = getPathChecksum(outputDirectory, filePath)
      if (!obsoleteKeys.has(key) || getContentChecksum(filePath) !== record.get(key)) continue
      if (!isAnyOf(filePath, usedPathsByName.get(getFoldedName(filePath)) ?? [])) removeFile(filePath, outputDirectory)
    }
    for (const key of obsoleteKeys) record.delete(key)
  }
  const lines = Array.from(record, ([key, checksum]) => `${key} ${checksum}\n`)
  binding.writeFile(path.join(outputDirectory, RECORD_NAME), lines.sort().join(''))
}

module.exports = { hasOutputRecord, updateOutputRecord }
