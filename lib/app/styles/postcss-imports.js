// Inlines `@import` rules before the project's PostCSS plugins run. Plugins such as Tailwind 3 need the whole style
// sheet: `@layer components` in one file refers to `@tailwind components` in another.
'use strict'

const fs = require('node:fs/promises')
const path = require('node:path')
const { rebaseUrls } = require('./urls.js')

/** @import { PluginBuild } from '../../../index.js' */

/** Captures the specifier, quoted or not, and the conditions. */
const IMPORT_PATTERN =
  /^(?:(?:url\(\s*)?(["'])(?<quoted>[^\\]*?)\1(?:\s*\))?|url\((?<unquoted>[^\\)]*)\))(?<conditions>.*)$/is

/** @param {any} root */
const listImportRules = root =>
  root.nodes.filter((/** @type {any} */ node) => node.type === 'atrule' && node.name.toLowerCase() === 'import')

/**
 * Creates a PostCSS plugin. It changes nothing if an import has conditions or is not a plain CSS file: the bundler
 * implements those, and an `@import` that remained after inlined rules would be invalid.
 * @type {(build: PluginBuild, postcss: any) => object}
 */
function createImportPlugin(build, postcss) {
  /**
   * Replaces the imports of `root` recursively, and returns whether all could be replaced.
   * @param {any} root
   * @param {string[]} ancestorPaths The files that are being inlined, starting with the file of `root`.
   * @param {{ externalRules: any[], filePaths: string[] }} collected
   * @returns {Promise<boolean>}
   */
  async function inlineImports(root, ancestorPaths, collected) {
    const [importer] = ancestorPaths
    for (const rule of listImportRules(root)) {
      const { quoted, unquoted, conditions } = IMPORT_PATTERN.exec(rule.params)?.groups ?? {}
      const specifier = quoted ?? unquoted?.trim()
      if (!specifier) return false
      const resolved = await build.resolve(specifier, {
        kind: 'import-rule',
        importer,
        resolveDir: path.dirname(importer),
      })
      if (resolved.external) {
        collected.externalRules.push(rule.remove())
        continue
      }
      const isPlainFile = resolved.namespace === 'file' && !resolved.suffix && /(?<!\.module)\.css$/.test(resolved.path)
      if (!isPlainFile || conditions.trim()) return false
      if (ancestorPaths.includes(resolved.path)) {
        rule.remove()
        continue
      }
      collected.filePaths.push(resolved.path)
      const importedRoot = postcss.parse(await fs.readFile(resolved.path, 'utf8'), { from: resolved.path })
      // A namespace applies only to the file that declares it.
      if (importedRoot.some((/** @type {any} */ node) => node.name === 'namespace')) return false
      if (!(await inlineImports(importedRoot, [resolved.path, ...ancestorPaths], collected))) return false
      rule.replaceWith(importedRoot.nodes.filter((/** @type {any} */ node) => node.name !== 'charset'))
    }
    return true
  }

  return {
    postcssPlugin: 'rbundle-imports',
    /** @type {(root: any, helpers: { result: any }) => Promise<void>} */
    async Once(root, { result }) {
      if (listImportRules(root).length === 0) return
      const inlinedRoot = root.clone()
      const collected = { externalRules: [], filePaths: [] }
      if (!(await inlineImports(inlinedRoot, [result.opts.from], collected))) return
      root.removeAll().append(collected.externalRules, inlinedRoot.nodes)
      for (const file of collected.filePaths) result.messages.push({ type: 'dependency', file })
    },
  }
}

/** A PostCSS plugin that rebases the URLs of the declarations that any plugin inlined from another file. */
const REBASE_PLUGIN = {
  postcssPlugin: 'rbundle-urls',
  /** @type {(root: any, helpers: { result: any }) => void} */
  OnceExit(root, { result }) {
    const { from } = result.opts
    root.walkDecls((/** @type {any} */ declaration) => {
      const sourcePath = declaration.source?.input.file
      if (!sourcePath || sourcePath === from || !/(url|image-set)\(/i.test(declaration.value)) return
      declaration.value = rebaseUrls(declaration.value, path.dirname(from), () => [path.dirname(sourcePath)])
    })
  },
}

module.exports = { REBASE_PLUGIN, createImportPlugin }
