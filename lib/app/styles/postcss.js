// Runs the project's PostCSS configuration on a style sheet.
'use strict'

const path = require('node:path')
const { ResultCache, getChangeTime } = require('./cache.js')
const { createLocation } = require('./locations.js')
const { SetupError } = require('./packages.js')
const { loadPostcssConfig } = require('./postcss-config.js')
const { REBASE_PLUGIN, createImportPlugin } = require('./postcss-imports.js')

/** @import { OnLoadResult, OnTransformArgs, PartialMessage, PluginBuild } from '../../../index.js' */
/** @import { PostcssConfig } from './postcss-config.js' */

const TAILWIND_PLUGIN_NAME = '@tailwindcss/postcss'

/** @type {(text: string, position: any, filePath: string | undefined, source: string | undefined) => PartialMessage} */
function createMessage(text, { line, column, endLine, endColumn }, filePath, source) {
  if (!filePath || !line) return { text }
  const lineText = source?.split(/\r?\n/)[line - 1] ?? ''
  const location = createLocation(filePath, line, lineText, column - 1, endLine === line ? endColumn - 1 : undefined)
  return { text, location }
}

class PostcssRunner {
  #cache = new ResultCache()
  /** @type {Map<string, { watchFiles: string[], watchDirs: string[] }>} From the last success, by file. */
  #watchPaths = new Map()
  /** @type {{ version: number, promise: Promise<PostcssConfig> } | undefined} */
  #config
  #build
  #workingDirectory
  #configPath

  /**
   * @param {PluginBuild} build
   * @param {string} workingDirectory
   * @param {string} configPath
   */
  constructor(build, workingDirectory, configPath) {
    this.#build = build
    this.#workingDirectory = workingDirectory
    this.#configPath = configPath
  }

  /** @type {(args: OnTransformArgs) => Promise<OnLoadResult>} */
  transformFile({ path: modulePath, namespace, contents }) {
    const filePath = path.resolve(this.#workingDirectory, modulePath)
    return this.#cache.getOrCompute(`${namespace}:${modulePath}`, contents, async () => {
      try {
        return await this.#runPostcss(filePath, contents)
      } catch (/** @type {any} */ error) {
        const { watchFiles = [this.#configPath], watchDirs } = this.#watchPaths.get(filePath) ?? {}
        if (error?.name === 'CssSyntaxError') {
          const errors = [createMessage(error.reason, error, error.file, error.source)]
          return { errors, watchFiles: watchFiles.concat(error.file ?? []), watchDirs }
        }
        const message = require('../../api/messages.js').createMessageFromThrown(error, 'postcss')
        return { errors: [error instanceof SetupError ? { text: error.message } : message], watchFiles, watchDirs }
      }
    })
  }

  #loadConfig() {
    const version = getChangeTime(this.#configPath)
    if (this.#config?.version !== version) {
      const { mode = 'production' } = /** @type {{ mode?: string }} */ (this.#build.initialOptions)
      const promise = loadPostcssConfig(this.#configPath, version, mode)
      this.#config = { version, promise }
      // The next build tries again, since a missing package may have been installed.
      promise.catch(() => (this.#config = undefined))
    }
    return this.#config.promise
  }

  /** @type {(filePath: string, css: string) => Promise<OnLoadResult>} */
  async #runPostcss(filePath, css) {
    const { postcss, plugins, syntaxOptions } = await this.#loadConfig()
    const pluginNames = plugins.map(plugin => plugin.postcssPlugin)
    const hasTailwind4 = pluginNames.includes(TAILWIND_PLUGIN_NAME)
    const hasImportPlugin = hasTailwind4 || pluginNames.includes('postcss-import')
    const processor = postcss([
      ...(hasImportPlugin ? [] : [createImportPlugin(this.#build, postcss)]),
      ...plugins,
      // Tailwind 4 rebases URLs itself.
      ...(hasTailwind4 ? [] : [REBASE_PLUGIN]),
    ])
    // The map is inline because it has several sources, and already includes the map of Sass.
    const map = this.#build.initialOptions.sourcemap ? { inline: true } : false
    const result = await processor.process(css, { ...syntaxOptions, from: filePath, to: filePath, map })
    const warnings = result.warnings().map((/** @type {any} */ warning) => {
      const input = warning.node?.source?.input
      return createMessage(warning.text, warning, input?.file, input?.css)
    })
    const watchPaths = await this.#listWatchPaths(filePath, result.messages)
    this.#watchPaths.set(filePath, watchPaths)
    return { contents: result.css, warnings, ...watchPaths }
  }

  /**
   * Expands each `dir-dependency` message, because `watchDirs` covers neither subdirectories nor file contents.
   * @param {string} filePath
   * @param {{ type: string, file: string, dir: string, glob?: string }[]} messages
   */
  async #listWatchPaths(filePath, messages) {
    const watchFiles = new Set([this.#configPath])
    const watchDirs = new Set()
    for (const { type, file, dir, glob = '**' } of messages) {
      if (type === 'dependency') watchFiles.add(path.resolve(file))
      if (type !== 'dir-dependency') continue
      const { glob: listMatches } = require('tinyglobby')
      const options = { cwd: path.resolve(dir), absolute: true, expandDirectories: false, ignore: '**/node_modules' }
      watchDirs.add(options.cwd)
      for (const match of await listMatches(glob, options)) watchFiles.add(path.resolve(match))
      if (!/\/|\*\*/.test(glob)) continue
      const subdirectories = await listMatches('**', { ...options, onlyDirectories: true })
      for (const subdirectory of subdirectories) watchDirs.add(path.resolve(subdirectory))
    }
    // Tailwind 4 scans the output directory unless Git ignores it. Watching it would make each build start the next.
    const outputPrefix = path.resolve(this.#workingDirectory, this.#build.initialOptions.outdir ?? '') + path.sep
    /** @param {string} watchPath */
    const isInput = watchPath => filePath.startsWith(outputPrefix) || !(watchPath + path.sep).startsWith(outputPrefix)
    return { watchFiles: [...watchFiles].filter(isInput), watchDirs: [...watchDirs].filter(isInput) }
  }
}

exports.PostcssRunner = PostcssRunner
