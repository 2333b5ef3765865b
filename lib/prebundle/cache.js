// The cache on disk.
//
// Invariant: a file's name depends on its contents, and each file is written atomically before the record that lists
// it. The files of any record are therefore complete, even with concurrent or interrupted writers.
'use strict'

const { randomUUID } = require('node:crypto')
const fs = require('node:fs')
const path = require('node:path')
const binding = require('../api/binding.js')
const { digestBytes, digestValue } = require('./digest.js')
const { listAncestors, getInstalledDirectory } = require('./specifiers.js')

/** @import { OutputFile } from '../../index.js' */
/**
 * @typedef {object} CacheRecord
 * @property {string} key The digest of all that is known before bundling.
 * @property {Record<string, string | null>} inputs Digests of the files that the lock file does not cover.
 * @property {Omit<import('./types.js').Dependency, 'hash' | 'source'>[]} modules
 * @property {Record<string, { hash: string, stamp: string | null }>} files
 * @property {Record<string, number>} retired When each file of an earlier bundle became unused.
 */

const FORMAT_VERSION = 2
const RECORD_FILE_NAME = 'rbundle-cache.json'
const TEMPORARY_PREFIX = '.rbundle-'
/** A running server or an open page may still request the files of an earlier bundle. */
const RETIRED_FILE_LIFETIME_MS = 24 * 60 * 60 * 1000
const LOCK_FILES = [
  'package-lock.json',
  'npm-shrinkwrap.json',
  'pnpm-lock.yaml',
  'yarn.lock',
  'bun.lock',
  'bun.lockb',
  'deno.lock',
]

/** @param {string} file */
const getStats = file => fs.statSync(file, { throwIfNoEntry: false })

/** @param {string} file */
const digestFile = file => (getStats(file)?.isFile() ? digestBytes(fs.readFileSync(file)) : null)

/** @param {string} file */
function getFileStamp(file) {
  const stats = getStats(file)
  return stats ? `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : null
}

/**
 * Digests of the nearest lock files, and of the patches that are applied after an install.
 * @param {string} root
 */
function digestLockFiles(root) {
  const directory =
    listAncestors(root).find(directory => LOCK_FILES.some(name => getStats(path.join(directory, name)))) ?? root
  const patches = getStats(path.join(directory, 'patches'))?.isDirectory()
    ? fs.readdirSync(path.join(directory, 'patches'))
    : []
  return [...LOCK_FILES, ...patches.map(name => `patches/${name}`)].map(name => digestFile(path.join(directory, name)))
}

/**
 * The digests that detect a change in `inputs`: of package.json for an installed package, and of each file for a linked one.
 * @param {string[]} inputs
 * @param {number} startTime When the build began to read `inputs`.
 * @param {string} root
 * @param {string} [tsconfig] The option of that name.
 */
function digestInputs(inputs, startTime, root, tsconfig) {
  const projects = new binding.ProjectReader(root, tsconfig)
  const watched = new Set(
    inputs.flatMap(file => {
      // The id of a virtual module may contain a null character, which `fs` rejects.
      if (file.includes('\0')) return []
      const installed = getInstalledDirectory(file)
      if (installed) return [path.join(installed, 'package.json')]
      // The rest are linked files, or the modules of plugins, which are not files at all.
      if (!fs.existsSync(file)) return []
      const directories = listAncestors(path.dirname(file))
      const inPackage = directories.slice(
        0,
        directories.findIndex(directory => getStats(path.join(directory, 'package.json'))) + 1,
      )
      const { configFiles } = JSON.parse(projects.read(file))
      return [
        file,
        ...configFiles,
        ...inPackage.flatMap(directory => [
          path.join(directory, 'package.json'),
          path.join(directory, 'tsconfig.json'),
        ]),
      ]
    }),
  )
  return Object.fromEntries(
    [...watched].map(file => {
      const hash = digestFile(file)
      const changed = getStats(file)?.ctimeMs ?? 0
      return [file, changed > startTime && changed <= Date.now() + 1 ? 'changed while it was bundled' : hash]
    }),
  )
}

/**
 * Returns `undefined` if the record is absent or damaged, or its format is not one of `formats`.
 * @param {string} cacheDir
 * @param {number[]} formats
 * @returns {CacheRecord | undefined}
 */
function readRecord(cacheDir, formats) {
  try {
    const { format, checksum, record } = JSON.parse(fs.readFileSync(path.join(cacheDir, RECORD_FILE_NAME), 'utf8'))
    return formats.includes(format) && checksum === digestValue(record) ? record : undefined
  } catch {
    return undefined
  }
}

/**
 * @param {string} cacheDir
 * @param {string} key
 */
function readIfFresh(cacheDir, key) {
  const record = readRecord(cacheDir, [FORMAT_VERSION])
  const isFresh =
    record?.key === key &&
    Object.entries(record.inputs).every(([file, hash]) => digestFile(file) === hash) &&
    Object.entries(record.files).every(
      ([name, { hash, stamp }]) =>
        getFileStamp(path.join(cacheDir, name)) === stamp || digestFile(path.join(cacheDir, name)) === hash,
    )
  return isFresh ? record : undefined
}

/**
 * @param {string} file
 * @param {string | Uint8Array} contents
 */
function writeAtomically(file, contents) {
  const temporary = path.join(path.dirname(file), TEMPORARY_PREFIX + randomUUID())
  try {
    fs.writeFileSync(temporary, contents)
    fs.renameSync(temporary, file)
  } catch (error) {
    fs.rmSync(temporary, { force: true })
    // Windows cannot replace a file that is open, but another writer may have written the same contents.
    if (digestFile(file) !== digestBytes(contents)) throw error
  }
}

/**
 * @param {string} cacheDir
 * @param {Pick<CacheRecord, 'key' | 'inputs' | 'modules'>} fields
 * @param {OutputFile[]} outputs
 * @returns {CacheRecord}
 */
function writeCache(cacheDir, fields, outputs) {
  fs.mkdirSync(cacheDir, { recursive: true })
  const files = Object.fromEntries(
    outputs.map(({ path: file, contents }) => {
      writeAtomically(file, contents)
      return [path.basename(file), { hash: digestBytes(contents), stamp: getFileStamp(file) }]
    }),
  )

  // Only what rbundle wrote is ever removed, since the directory may contain other files.
  const now = Date.now()
  // A bundle of format 1 is never reused, but its record has the same `files` and `retired`.
  const previous = readRecord(cacheDir, [1, FORMAT_VERSION])
  const unused = Object.entries({
    ...previous?.retired,
    ...Object.fromEntries(Object.keys(previous?.files ?? {}).map(name => [name, now])),
    ...Object.fromEntries(
      fs
        .readdirSync(cacheDir)
        .filter(name => name.startsWith(TEMPORARY_PREFIX))
        .map(name => [name, getStats(path.join(cacheDir, name))?.mtimeMs ?? now]),
    ),
  }).filter(([name]) => !Object.hasOwn(files, name))
  const retired = Object.fromEntries(unused.filter(([, since]) => now - since < RETIRED_FILE_LIFETIME_MS))

  const record = { ...fields, files, retired }
  writeAtomically(
    path.join(cacheDir, RECORD_FILE_NAME),
    JSON.stringify({ format: FORMAT_VERSION, checksum: digestValue(record), record }),
  )
  for (const [name] of unused) {
    if (!Object.hasOwn(retired, name)) fs.rmSync(path.join(cacheDir, path.basename(name)), { force: true })
  }
  return record
}

module.exports = { getFileStamp, digestInputs, digestLockFiles, readIfFresh, writeCache, writeAtomically }
