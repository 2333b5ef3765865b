// Compiles a `.scss` or `.sass` file with the project's `sass-embedded` or `sass`.
'use strict'

const { SourceMap, createRequire, findPackageJSON } = require('node:module')
const path = require('node:path')
const { fileURLToPath, pathToFileURL } = require('node:url')
const { ResultCache } = require('./cache.js')
const { createLocation } = require('./locations.js')
const { SetupError, readJson, requireProjectPackage } = require('./packages.js')
const { rebaseUrls } = require('./urls.js')

/** @import { Loader, OnLoadResult, PartialMessage, PluginBuild } from '../../../index.js' */
/** @typedef {{ line: number, column: number }} Position Both count from 0. */
/** @typedef {{ url?: URL, start: Position, end: Position, context?: string }} Span */

const SASS_EXTENSIONS = ['.scss', '.sass', '.css']
const PACKAGE_NAME_PATTERN = /^(@[^/]+\/)?[^/:]+$/

/** @type {(url: URL | string | undefined) => string[]} Empty unless `url` is a `file:` URL. */
const toFilePaths = url => (String(url).startsWith('file:') ? [fileURLToPath(String(url))] : [])

/**
 * Lists the paths that Sass tries for `specifier`, in its order.
 * @param {string} specifier
 */
function listCandidates(specifier) {
  /** @param {string} name */
  const withPartial = name => [name.replace(/[^/]*$/, '_$&'), name]
  if (SASS_EXTENSIONS.includes(path.extname(specifier))) return withPartial(specifier)
  const stems = [specifier, `${specifier}/index`]
  return [...stems.flatMap(stem => SASS_EXTENSIONS.flatMap(extension => withPartial(stem + extension))), specifier]
}

/**
 * Returns the Sass entry point that the package `packageName` declares, if any.
 * @type {(packageName: string, importerPath: string) => string | undefined}
 */
function findPackageEntry(packageName, importerPath) {
  try {
    const manifestPath = /** @type {string} */ (findPackageJSON(packageName, importerPath))
    const manifest = readJson(manifestPath)
    const entry = (manifest.exports?.['.'] ?? manifest.exports)?.sass ?? manifest.sass
    return typeof entry === 'string' ? path.join(manifestPath, '..', entry) : undefined
  } catch {
    // `packageName` may be an alias or a typo. Sass reports an import that nothing resolves.
    return undefined
  }
}

/** @type {(css: string, map: any, filePath: string) => string} */
function rebasePartialUrls(css, map, filePath) {
  /** @type {SourceMap | undefined} */
  let sourceMap
  let line = 0
  let lineStart = 0
  const directory = path.dirname(filePath)
  return rebaseUrls(css, directory, offset => {
    for (let end; (end = css.indexOf('\n', lineStart)) >= 0 && end < offset; lineStart = end + 1) line++
    sourceMap ??= new SourceMap(map)
    // The value maps to the definition of its variable, and the start of the line to the declaration.
    const columns = [offset - lineStart, css.slice(lineStart, offset + 1).search(/\S/)]
    const entries = columns.map(column => /** @type {any} */ (sourceMap).findEntry(line, column))
    return [...entries.flatMap(entry => toFilePaths(entry.originalSource)).map(path.dirname), directory]
  })
}

class SassCompiler {
  #cache = new ResultCache()
  #build
  #workingDirectory

  /**
   * @param {PluginBuild} build
   * @param {string} workingDirectory
   */
  constructor(build, workingDirectory) {
    this.#build = build
    this.#workingDirectory = workingDirectory
  }

  /**
   * @param {string} modulePath
   * @param {Loader} loader
   * @param {string} [blockSource] For a block of another file. `modulePath` is then that file, with a query.
   * @returns {Promise<OnLoadResult>}
   */
  compileModule(modulePath, loader, blockSource) {
    const filePath =
      blockSource === undefined ? modulePath : path.resolve(this.#workingDirectory, modulePath.split('?')[0])
    const syntax = modulePath.endsWith('.sass') ? 'indented' : 'scss'
    /** @type {(sass: any, options: object) => Promise<any>} */
    const compile = (sass, options) =>
      blockSource === undefined
        ? sass.compileAsync(filePath, options)
        : sass.compileStringAsync(blockSource, { ...options, syntax, url: pathToFileURL(filePath) })
    return this.#cache.getOrCompute(modulePath, blockSource ?? '', async () => {
      /** @type {PartialMessage[]} */
      const warnings = []
      try {
        return { ...(await this.#runSass(filePath, compile, warnings)), loader, warnings }
      } catch (/** @type {any} */ error) {
        if (error instanceof SetupError) return { errors: [{ text: error.message }] }
        if (!error.sassMessage) throw error
        const errors = [this.#createMessage(error.sassMessage, error.span, error.sassStack)]
        // After an error, Sass does not report which files it loaded.
        const projectFiles = await require('tinyglobby').glob('**/*.{scss,sass}', {
          cwd: this.#workingDirectory,
          ignore: '**/node_modules',
          absolute: true,
        })
        return { errors, warnings, ...getWatchPaths([filePath, ...toFilePaths(error.span?.url), ...projectFiles]) }
      }
    })
  }

  /** @type {(filePath: string, compile: Function, warnings: PartialMessage[]) => Promise<OnLoadResult>} */
  async #runSass(filePath, compile, warnings) {
    const importerPaths = [path.join(this.#workingDirectory, 'package.json'), filePath]
    const sass = requireProjectPackage(['sass-embedded', 'sass'], importerPaths, 'Compiling Sass')
    const { sourcemap } = this.#build.initialOptions
    const { css, loadedUrls, sourceMap } = await compile(sass, {
      // `@charset` is not needed, since the text is passed to the addon as UTF-8.
      charset: false,
      importers: [
        new sass.NodePackageImporter(this.#workingDirectory),
        {
          /** @type {(url: string, context: { containingUrl?: URL }) => Promise<URL | null>} */
          findFileUrl: (url, context) => this.#resolveImport(url, toFilePaths(context.containingUrl)[0] ?? filePath),
        },
      ],
      // For a package whose `exports` omits its Sass files.
      loadPaths: createRequire(filePath).resolve.paths('package'),
      logger: {
        /** @type {(text: string, context: { span?: Span, stack?: string }) => void} */
        warn: (text, { span, stack }) => void warnings.push(this.#createMessage(text, span, stack)),
      },
      quietDeps: true,
      sourceMap: true,
      sourceMapIncludeSources: Boolean(sourcemap),
    })
    let contents = loadedUrls.length > 1 ? rebasePartialUrls(css, sourceMap, filePath) : css
    if (sourcemap) {
      const encodedMap = Buffer.from(JSON.stringify(sourceMap)).toString('base64')
      contents += `\n/*# sourceMappingURL=data:application/json;base64,${encodedMap} */`
    }
    return { contents, ...getWatchPaths(loadedUrls.flatMap(toFilePaths)) }
  }

  /**
   * Resolves what Sass did not find relative to `importer`: a package, an `alias` or a tsconfig path.
   * @type {(url: string, importer: string) => Promise<URL | null>}
   */
  async #resolveImport(url, importer) {
    const specifier = require('node:querystring')
      .unescape(url)
      .replace(/^~(?!\/)/, '')
    const packageEntry = PACKAGE_NAME_PATTERN.test(specifier) && findPackageEntry(specifier, importer)
    if (packageEntry) return pathToFileURL(packageEntry)
    const resolveDir = path.dirname(importer)
    for (const candidate of listCandidates(specifier)) {
      const result = await this.#build.resolve(candidate, { kind: 'import-rule', importer, resolveDir })
      const isFile = result.namespace === 'file' && !result.external
      if (isFile && SASS_EXTENSIONS.includes(path.extname(result.path))) return pathToFileURL(result.path)
    }
    return null
  }

  /** @type {(text: string, span: Span | undefined, stack: string | undefined) => PartialMessage} */
  #createMessage(text, span, stack = '') {
    const [filePath] = toFilePaths(span?.url)
    const frames = stack.trim().split('\n').filter(Boolean)
    const notes = frames.length > 1 || !filePath ? frames.map(frame => ({ text: frame })) : []
    if (!span || !filePath) return { text, notes }
    const { start, end, context = '' } = span
    const endColumn = end.line === start.line ? end.column : undefined
    const location = createLocation(filePath, start.line + 1, context.split(/\r?\n/)[0], start.column, endColumn)
    return { text, notes, location }
  }
}

/**
 * The directories are watched because a new file in one can change what an import resolves to.
 * @param {string[]} watchFiles
 */
const getWatchPaths = watchFiles => ({ watchFiles, watchDirs: [...new Set(watchFiles.map(path.dirname))] })

exports.SassCompiler = SassCompiler
