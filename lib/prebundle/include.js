// Turns the items of the `include` option into requests.
'use strict'

const path = require('node:path')
const { findPackageDirectory, getPackageName, readNearestPackage } = require('./specifiers.js')

/** @import { Request } from './types.js' */
/** @typedef {Request & { isOptional?: boolean }} IncludedRequest `isOptional` suppresses the warning if it does not resolve. */

/**
 * The target paths of one entry of `exports`, under any condition.
 * @param {unknown} target
 * @returns {string[]}
 */
const getExportTargets = target =>
  typeof target === 'string' ? [target] : Object.values(target ?? {}).flatMap(getExportTargets)

/**
 * The subpaths, such as `./a`, that can be imported from the package in `directory`.
 * @param {string} directory
 */
function listSubpaths(directory) {
  const files = require('tinyglobby')
    .globSync('**', { cwd: directory, ignore: ['node_modules', '**/*.d.{ts,cts,mts}'] })
    .map(file => `./${file}`)
  const { exports } = readNearestPackage(path.join(directory, 'package.json'))
  if (!exports) return files
  return Object.entries(exports).flatMap(([subpath, target]) => {
    if (!subpath.includes('*')) return [subpath]
    return getExportTargets(target).flatMap(pattern => {
      const matcher = new RegExp(`^${pattern.split('*').map(RegExp.escape).join('(.+)')}$`)
      return files.flatMap(file => matcher.exec(file)?.[1] ?? []).map(match => subpath.replace('*', () => match))
    })
  })
}

/**
 * @param {string | Request} item
 * @param {string} root
 * @returns {IncludedRequest[]}
 */
function expandInclude(item, root) {
  if (typeof item !== 'string') return [{ specifier: item.specifier, resolveDir: path.resolve(root, item.resolveDir) }]
  const parents = item.split('>').map(part => part.trim())
  const specifier = /** @type {string} */ (parents.pop())
  const resolveDir = parents.reduce((directory, name) => findPackageDirectory(name, directory) ?? directory, root)
  const prefix = parents.map(name => `${name} > `).join('')
  const directory = /[*{]/.test(specifier) && findPackageDirectory(specifier, resolveDir)
  if (!directory) return [{ specifier: prefix + specifier, resolveDir }]

  const name = getPackageName(specifier)
  const isMatch = require('picomatch')(specifier)
  const matches = listSubpaths(directory)
    .map(subpath => name + subpath.slice(1))
    .filter(candidate => isMatch(candidate))
  return [...new Set([name, ...matches])].map(match => ({ specifier: prefix + match, resolveDir, isOptional: true }))
}

module.exports = { expandInclude }
