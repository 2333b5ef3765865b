// Makes the search for dependencies see the app as Vite does: its entries, its resolution and `import.meta.glob`.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { escapePath, glob } = require('tinyglobby')
const { BARE_SPECIFIER, createPackageFilter, isInstalled, toPosix } = require('../prebundle/specifiers.js')
const { getImporterPath } = require('./resolver.js')

/** @import { DevEnvironment } from 'vite8' with { 'resolution-mode': 'import' } */
/** @import { Plugin } from '../../index.js' */
/** @import { Host } from './options.js' */

const EXTERNAL = { external: true }
const STRING_LITERAL = /"[^"\n]*"|'[^'\n]*'|`[^`\n]*`/g
/** Captures the pattern or patterns, and the options. */
const GLOB_CALL = new RegExp(
  String.raw`\bimport\.meta\.glob\s*(?:<[^(]*>)?\(([\s[]*(?:(?:${STRING_LITERAL.source})[\s,]*)+)([^)]*)`,
  'g',
)

/**
 * Resolves with all of Vite's plugins, but without substituting pre-bundled files.
 * @param {DevEnvironment} environment
 * @param {string} specifier
 * @param {string} [importer]
 */
function resolveForScan({ pluginContainer }, specifier, importer) {
  const options = { scan: true, isEntry: !importer }
  return pluginContainer.resolveId(specifier, importer, options).catch(() => null)
}

/**
 * The files where the search starts.
 * @param {DevEnvironment} environment
 */
async function findEntries(environment) {
  const { root, optimizeDeps, build, input = (build.rolldownOptions ?? build.rollupOptions).input } = environment.config
  if (optimizeDeps.noDiscovery) return []
  if (!optimizeDeps.entries && input) {
    const specifiers = typeof input === 'string' ? [input] : Object.values(input)
    const resolved = await Promise.all(specifiers.map(specifier => resolveForScan(environment, specifier)))
    return resolved.flatMap(entry => entry?.id ?? []).filter(file => path.isAbsolute(file) && fs.existsSync(file))
  }
  const patterns = [optimizeDeps.entries ?? '**/*.html'].flat()
  const ignore = [`**/${build.outDir}/**`, ...(optimizeDeps.entries ? [] : ['**/__tests__/**', '**/coverage/**'])]
  const { installed = [], own = [] } = Object.groupBy(patterns, pattern =>
    pattern.includes('node_modules') ? 'installed' : 'own',
  )
  return [
    ...(await glob(installed, { cwd: root, absolute: true, ignore })),
    ...(await glob(own, { cwd: root, absolute: true, ignore: [...ignore, '**/node_modules/**'] })),
  ]
}

/**
 * The files that the `import.meta.glob` calls in `code` import as modules.
 * @param {string} code
 * @param {string} importer
 * @param {DevEnvironment} environment
 */
async function findGlobImports(code, importer, environment) {
  /** @param {string} literal */
  async function toAbsolutePattern(literal) {
    const [, negation, pattern] = /** @type {RegExpExecArray} */ (/^.(!?)(.*).$/s.exec(literal))
    if (pattern.startsWith('**')) return negation + pattern
    if (!/^[./]/.test(pattern))
      return negation + ((await resolveForScan(environment, pattern, importer))?.id ?? pattern)
    const directory = pattern.startsWith('/') ? environment.config.root : path.dirname(importer)
    return negation + path.posix.join(escapePath(toPosix(directory)), pattern)
  }

  const calls = [...code.matchAll(GLOB_CALL)].filter(([, , options]) => !/\b(?:as|base|query)\b/.test(options))
  const files = await Promise.all(
    calls.map(async ([, literals]) => {
      const patterns = await Promise.all((literals.match(STRING_LITERAL) ?? []).map(toAbsolutePattern))
      return glob(patterns, {
        cwd: environment.config.root,
        absolute: true,
        expandDirectories: false,
        ignore: ['**/node_modules/**'],
      })
    }),
  )
  return files.flat()
}

/**
 * @param {Host} host
 * @returns {Plugin}
 */
const createScanPlugin = ({ environment, overrides }) => ({
  // esbuild plugins look for this name to tell the search from the bundle.
  name: 'vite:dep-scan',
  setup(build) {
    const { alias = {}, conditions, mainFields, resolveExtensions, preserveSymlinks } = overrides
    const overridesResolution = (conditions ?? mainFields ?? resolveExtensions ?? preserveSymlinks) !== undefined
    const overriddenAliases = createPackageFilter(Object.keys(alias))

    build.onResolve({ filter: /[?&](?:raw|url)\b/ }, () => EXTERNAL)
    build.onResolve({ filter: /^[^./]/ }, async args => {
      const { path: specifier, kind } = args
      if (
        kind === 'entry-point' ||
        kind === 'url-token' ||
        path.isAbsolute(specifier) ||
        overriddenAliases.test(specifier)
      )
        return
      const resolved = await resolveForScan(environment, specifier, getImporterPath(args))
      if (!resolved) return
      const { id, external } = resolved
      if (external || !path.isAbsolute(id) || !fs.existsSync(id)) return EXTERNAL
      const isDependency = isInstalled(id) && BARE_SPECIFIER.test(specifier)
      if (!isDependency || !overridesResolution) return { path: id }
    })

    build.onTransform({ filter: /^/ }, async ({ path: file, contents }) => {
      if (!contents.includes('import.meta.glob')) return
      const files = await findGlobImports(contents, toPosix(file), environment)
      return { contents: contents + files.map(match => `\n;import(${JSON.stringify(match)})`).join('') }
    })
  },
})

module.exports = { createScanPlugin, findEntries }
