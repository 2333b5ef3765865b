// Derives package names and directories from specifiers and paths.
'use strict'

const fs = require('node:fs')
const path = require('node:path')

/** A specifier that can name a package, also through `imports` or an alias: not a path, a URL or a virtual module. */
const BARE_SPECIFIER = /^(?:node:)?[#\w@][^:]*$/
const SCRIPT_EXTENSION = /\.[cm]?[jt]sx?$/

/** @param {string} file */
const isInstalled = file => /(^|[\\/])node_modules[\\/]/.test(file)

/** @param {string} specifier */
const getPackageName = specifier => specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/')

/** @param {string} file */
const toPosix = file => file.replaceAll(path.sep, '/')

/**
 * The source of a regular expression that matches any one of `texts`.
 * @param {readonly string[]} texts
 */
const createAlternation = texts => (texts.length ? `(?:${texts.map(RegExp.escape).join('|')})` : '(?!)')

/**
 * Matches each of `names`, and its subpaths.
 * @param {readonly string[]} names
 */
function createPackageFilter(names) {
  return new RegExp(`^${createAlternation(names)}(?=/|$)`)
}

/**
 * `directory`, and each directory above it.
 * @param {string} directory
 * @returns {string[]}
 */
const listAncestors = directory =>
  path.dirname(directory) === directory ? [directory] : [directory, ...listAncestors(path.dirname(directory))]

/**
 * The real directory of the package that `specifier` names in `resolveDir`.
 * @param {string} specifier
 * @param {string} resolveDir
 */
function findPackageDirectory(specifier, resolveDir) {
  const candidates = listAncestors(resolveDir).map(directory =>
    path.join(directory, 'node_modules', getPackageName(specifier)),
  )
  const found = candidates.find(fs.existsSync)
  return found && fs.realpathSync(found)
}

/**
 * The directory of the installed package that holds `file`.
 * @param {string} file
 */
const getInstalledDirectory = file => /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(file)?.[0]

/**
 * The package.json nearest to `file`, parsed.
 * @param {string} file
 */
function readNearestPackage(file) {
  const found = listAncestors(path.dirname(file))
    .map(directory => path.join(directory, 'package.json'))
    .find(fs.existsSync)
  return found ? JSON.parse(new TextDecoder().decode(fs.readFileSync(found))) : {}
}

module.exports = {
  BARE_SPECIFIER,
  SCRIPT_EXTENSION,
  listAncestors,
  createAlternation,
  createPackageFilter,
  findPackageDirectory,
  getInstalledDirectory,
  getPackageName,
  isInstalled,
  readNearestPackage,
  toPosix,
}
