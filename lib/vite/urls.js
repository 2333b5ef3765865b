// Keeps `new URL('./x', import.meta.url)` in a dependency pointing at the original file, which Vite serves.
//
// A copy would not do: the file may be a directory, or a module with relative imports that is later run in a worker.
'use strict'

const fs = require('node:fs')
const { fileURLToPath, pathToFileURL } = require('node:url')
const { toPosix } = require('../prebundle/specifiers.js')

/** @import { DevEnvironment } from 'vite8' with { 'resolution-mode': 'import' } */
/** @import { OnResolveArgs, OnResolveResult } from '../../index.js' */

/** How a result of `resolveFileUrl` appears in a bundle. */
const FILE_URL_REFERENCE = /\bnew URL\((["'`])\/@fs(\/.*?)\1(?=,\s*import\.meta\.url)/

/**
 * @param {OnResolveArgs} args Of an import of kind `url-token`.
 * @param {() => Promise<string | undefined>} resolvePackageFile For a path that matches no file beside the importer.
 * @returns {Promise<OnResolveResult>}
 */
async function resolveFileUrl({ path: reference, resolveDir }, resolvePackageFile) {
  if (!resolveDir || reference.startsWith('/') || URL.canParse(reference)) return { external: true }
  let url = new URL(reference, pathToFileURL(`${resolveDir}/`))
  if (!reference.startsWith('.') && !fs.existsSync(url)) {
    const file = await resolvePackageFile()
    if (file && fs.existsSync(file)) url = pathToFileURL(file)
  }
  return { path: `/@fs${url.pathname}${url.search}${url.hash}`, external: true }
}

/**
 * Adds Vite's `base` to each URL in `code`, and lets Vite serve the file even if `server.fs.allow` does not cover it.
 * @param {string} code
 * @param {DevEnvironment} environment
 */
function rewriteFileUrls(code, environment) {
  return code.replaceAll(new RegExp(FILE_URL_REFERENCE, 'g'), (_, quote, pathname) => {
    const url = new URL(`file://${pathname}`)
    // Vite 7 has no such method.
    if (fs.existsSync(url)) environment.addSafeModule?.(toPosix(fileURLToPath(url)))
    // The concatenation stops Vite from resolving the URL a second time.
    return `new URL(${quote}${environment.config.base}@fs${quote} + ${quote}${pathname}${quote}`
  })
}

module.exports = { FILE_URL_REFERENCE, resolveFileUrl, rewriteFileUrls }
