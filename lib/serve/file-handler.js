// Maps request paths to the outputs of the last build, or else to the files in `servedir`.
//
// Invariant: no file outside `servedir` is read, even through a symbolic link, except for `fallback`.
'use strict'

const fs = require('node:fs/promises')
const path = require('node:path')
const { encodeUrlPath, sendDirectoryListing, sendFile, sendStatus } = require('./responses.js')

/** @import { IncomingMessage, ServerResponse } from 'node:http' */
/** @import { OutputFile } from '../../index.js' */
/** @import { File } from './responses.js' */

/** @type {(directory: string, filePath: string) => boolean} */
function containsPath(directory, filePath) {
  const relativePath = path.relative(directory, filePath)
  return relativePath.split(path.sep)[0] !== '..' && !path.isAbsolute(relativePath)
}

/**
 * Decodes `pathname` to a path with one leading `/` and no dot segments. Returns `undefined` if it is malformed.
 * @param {string} pathname
 */
function decodeUrlPath(pathname) {
  try {
    const decoded = decodeURIComponent(pathname)
    return /[\\\0]/.test(decoded) ? undefined : path.posix.normalize(`/${decoded}`)
  } catch {
    return undefined
  }
}

class FileHandler {
  /** @type {Map<string, OutputFile>} By decoded URL path. */
  outputs = new Map()
  #serveDirectory
  #rootDirectory
  #fallbackPath

  /**
   * @param {string | undefined} serveDirectory
   * @param {string | undefined} outputDirectory
   * @param {string | undefined} fallbackPath
   */
  constructor(serveDirectory, outputDirectory, fallbackPath) {
    this.#serveDirectory = serveDirectory
    this.#rootDirectory = serveDirectory ?? outputDirectory ?? ''
    this.#fallbackPath = fallbackPath
  }

  /** @param {OutputFile[]} files */
  setOutputs(files) {
    this.outputs = new Map()
    for (const file of files) {
      if (!containsPath(this.#rootDirectory, file.path)) continue
      this.outputs.set(`/${path.relative(this.#rootDirectory, file.path).replaceAll(path.sep, '/')}`, file)
    }
  }

  /** @param {string} urlPath */
  async #findOnDisk(urlPath) {
    if (!this.#serveDirectory) return undefined
    try {
      const [realDirectory, realPath] = await Promise.all([
        fs.realpath(this.#serveDirectory),
        fs.realpath(path.join(this.#serveDirectory, urlPath)),
      ])
      return containsPath(realDirectory, realPath) ? { realPath, stats: await fs.stat(realPath) } : undefined
    } catch {
      return undefined
    }
  }

  /** @type {(urlPath: string) => Promise<File | undefined>} */
  async findFile(urlPath) {
    const output = this.outputs.get(urlPath)
    if (output) return { path: output.path, size: output.contents.length, contents: output.contents }
    const diskEntry = await this.#findOnDisk(urlPath)
    return diskEntry?.stats.isFile() ? { path: diskEntry.realPath, size: diskEntry.stats.size } : undefined
  }

  /**
   * Returns the sorted entry names, with `/` after each subdirectory, or `undefined` if the directory does not exist.
   * @param {string} urlPath Ends with `/`.
   */
  async #listDirectory(urlPath) {
    const outputPaths = [...this.outputs.keys()].filter(outputPath => outputPath.startsWith(urlPath))
    const entryNames = new Set(outputPaths.map(outputPath => outputPath.slice(urlPath.length).replace(/\/.*/s, '/')))
    const diskEntry = await this.#findOnDisk(urlPath)
    if (diskEntry?.stats.isDirectory()) {
      const entries = await fs.readdir(diskEntry.realPath, { withFileTypes: true })
      for (const entry of entries) entryNames.add(entry.isDirectory() ? `${entry.name}/` : entry.name)
    } else if (entryNames.size === 0 && urlPath !== '/') {
      return undefined
    }
    return [...entryNames].sort()
  }

  /** @type {(request: IncomingMessage, response: ServerResponse, pathname: string) => Promise<void>} */
  async handleRequest(request, response, pathname) {
    const urlPath = decodeUrlPath(pathname)
    if (!urlPath) return sendStatus(response, 400)
    const hasTrailingSlash = urlPath.endsWith('/')
    const file = await this.findFile(hasTrailingSlash ? `${urlPath}index.html` : urlPath)
    if (file) return sendFile(request, response, file)

    const entryNames = await this.#listDirectory(hasTrailingSlash ? urlPath : `${urlPath}/`)
    if (entryNames && !hasTrailingSlash) {
      const query = request.url?.slice(pathname.length) ?? ''
      return sendStatus(response.setHeader('Location', `${encodeUrlPath(urlPath)}/${query}`), 302)
    }
    if (this.#fallbackPath) {
      const { size } = await fs.stat(this.#fallbackPath)
      return sendFile(request, response, { path: this.#fallbackPath, size })
    }
    return entryNames ? sendDirectoryListing(response, urlPath, entryNames) : sendStatus(response, 404)
  }
}

module.exports = { FileHandler, containsPath, decodeUrlPath }
