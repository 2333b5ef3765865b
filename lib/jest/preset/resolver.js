// Jest's `resolver`: adds what a build resolves and Jest does not, such as tsconfig `paths` and `./x.js` for `x.ts`.
'use strict'

const binding = require('../../api/binding.js')
const { BARE_SPECIFIER, isInstalled } = require('../../prebundle/specifiers.js')

/** @import { ModuleResolver } from '../../api/native.js' */
/**
 * @typedef {object} ResolverOptions
 * @property {string} basedir
 * @property {string[]} [conditions]
 * @property {string[]} [extensions]
 * @property {(specifier: string, options: ResolverOptions) => string} defaultResolver
 */

/** One for each combination of `conditions` and `extensions`. @type {Map<string, ModuleResolver>} */
const resolvers = new Map()

/** @param {ResolverOptions} options */
function getResolver({ conditions = ['require', 'node'], extensions = ['.js'] }) {
  const key = `${conditions} ${extensions}`
  return resolvers.getOrInsertComputed(key, () => new binding.ModuleResolver(process.cwd(), conditions, extensions))
}

/** Drops the caches that a changed file has invalidated. */
function refreshResolvers() {
  for (const resolver of resolvers.values()) resolver.refreshCache()
}

/** @type {(specifier: string, options: ResolverOptions) => string} */
function resolveModule(specifier, options) {
  const resolver = getResolver(options)
  // A tsconfig `paths` entry takes precedence over an installed package of the same name.
  if (BARE_SPECIFIER.test(specifier) && !isInstalled(options.basedir)) {
    const projectFile = resolver.resolveModule(specifier, options.basedir)
    if (projectFile && !isInstalled(projectFile)) return projectFile
  }
  try {
    // Whatever Jest can resolve has the same result as without the preset.
    return options.defaultResolver(specifier, options)
  } catch (error) {
    const file = resolver.resolveModule(specifier, options.basedir)
    if (!file) throw error
    return file
  }
}

module.exports = { refreshResolvers, sync: resolveModule }
