// The builds of the dev server: one session in hot mode, its outputs in memory, and its current errors.
'use strict'

const path = require('node:path')
const { Session } = require('../api/session.js')
const { applyAppDefaults, isApp } = require('../app/index.js')
const { containsPath } = require('../serve/file-handler.js')

/** @import { BuildOptions, Message, OutputFile, PluginBuild } from '../../index.js' */
/** @import { HotUpdate } from '../api/native.js' */

/** Any URL resolves against this origin, which is then discarded. */
const PLACEHOLDER_ORIGIN = 'http://localhost/'

/** Updates supersede these outputs without rendering them again. */
const RENDERED_OUTPUT_PATTERN = /\.(html|[cm]?js|json|map)$/

/**
 * Returns the path of `publicPath`, between slashes. The dev server also serves what production loads from a CDN.
 * @param {unknown} publicPath
 */
function getBasePath(publicPath) {
  const pathname = URL.parse(String(publicPath ?? '/'), PLACEHOLDER_ORIGIN)?.pathname ?? '/'
  return pathname.endsWith('/') ? pathname : `${pathname}/`
}

/** @type {(options: BuildOptions) => BuildOptions} */
function createHotOptions(options) {
  if (!isApp(options)) throw new Error('Hot updates need an HTML entry point, such as "index.html"')
  const { mode = 'development', publicPath } = options
  // Fast Refresh needs the development build of React, in any `mode`.
  const define = { 'process.env.NODE_ENV': '"development"', ...options.define }
  return applyAppDefaults({ ...options, define, mode, publicPath: getBasePath(publicPath), write: false })
}

class HotBuild {
  /** Distinguishes the versions of this session from those of any other. */
  id = `${Date.now().toString(36)}-${Math.random().toString(36).slice(2)}`
  /** The version of the last successful build, or 0. */
  version = 0
  /** The version of the pages, scripts and style sheets in `#outputs`. */
  renderedVersion = 0
  /** @type {Message[]} The errors of the last build. */
  errors = []
  /** @type {(update: HotUpdate | undefined) => void} */
  onBuildEnd = () => {}
  /** @type {Map<string, OutputFile>} By decoded URL path, without `basePath`. */
  #outputs = new Map()
  #isClosed = false
  #session

  /**
   * @param {BuildOptions} options Without the app defaults.
   * @param {PluginBuild['esbuild']} api
   */
  static async open(options, api) {
    return new HotBuild(await Session.open('Context', createHotOptions(options), api, { hot: true }))
  }

  /** @param {Session} session */
  constructor(session) {
    this.#session = session
    this.options = session.options
    this.basePath = getBasePath(session.options.publicPath)
    this.workingDirectory = session.native.getWorkingDirectory()
    const outputDirectory = session.native.getOutputDirectory() ?? this.workingDirectory
    session.onBuildEnd = (files, errors, update) => {
      this.errors = errors
      if (update) this.#recordUpdate(update, files, outputDirectory)
      if (!this.#isClosed) this.onBuildEnd(update)
    }
    session.native.retainContents()
    session.native.watch(0)
  }

  /** @type {(update: HotUpdate, changedFiles: OutputFile[], outputDirectory: string) => void} */
  #recordUpdate({ version, isComplete, paths }, changedFiles, outputDirectory) {
    this.version = version
    for (const file of changedFiles) {
      if (!containsPath(outputDirectory, file.path)) continue
      this.#outputs.set(`/${path.relative(outputDirectory, file.path).replaceAll(path.sep, '/')}`, file)
    }
    if (!isComplete) return
    this.renderedVersion = version
    const currentPaths = new Set(paths)
    for (const [urlPath, file] of this.#outputs) {
      if (!currentPaths.has(file.path)) this.#outputs.delete(urlPath)
    }
  }

  /**
   * Returns the first of `urlPaths` that is an output. Only here is the whole app rendered again, never for a save.
   * @param {string[]} urlPaths All have the same extension.
   */
  async findOutput(...urlPaths) {
    const sourceMap = this.#findSourceMap(urlPaths[0])
    if (sourceMap) return sourceMap
    const isOutdated = this.renderedVersion !== this.version && RENDERED_OUTPUT_PATTERN.test(urlPaths[0])
    // A page load also finds the changes for which there was no file system event.
    const needsBuild = this.version === 0 || isOutdated || urlPaths[0].endsWith('.html')
    if (needsBuild && !this.#isClosed) await this.#session.runBuild(true)
    return urlPaths.map(urlPath => this.#outputs.get(urlPath)).find(Boolean)
  }

  /**
   * The addon serializes the map of a script on request. Its name contains a hash, which serves as the entity tag.
   * @param {string} urlPath
   */
  #findSourceMap(urlPath) {
    if (this.#isClosed || !urlPath.endsWith('.js.map')) return undefined
    const mapPath = path.join(this.#session.native.getOutputDirectory() ?? this.workingDirectory, urlPath)
    const contents = this.#session.native.readSourceMap(mapPath)
    return contents ? { path: mapPath, contents, hash: urlPath.split('.').at(-3) ?? '', text: '' } : undefined
  }

  async close() {
    if (this.#isClosed) return
    this.#isClosed = true
    this.#session.native.unwatch()
    await this.#session.waitUntilIdle()
    this.#session.close()
  }
}

exports.HotBuild = HotBuild
