// `rbundle preview`: serves the output directory as a static host for a single-page app does.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { FileHandler, decodeUrlPath } = require('../serve/file-handler.js')
const { HttpServer } = require('../serve/http-server.js')
const { encodeUrlPath, sendFile, sendStatus } = require('../serve/responses.js')
const { listFallbackPages } = require('../serve/routes.js')
const { getListenHost, loadOptions } = require('./config.js')
const { UsageError } = require('./flags.js')

/** @import { IncomingMessage, ServerResponse } from 'node:http' */

/**
 * @param {InstanceType<typeof FileHandler>} fileHandler
 * @param {string} basePath Starts and ends with `/`.
 * @param {IncomingMessage} request
 * @param {ServerResponse} response
 * @param {string} pathname
 */
async function serveOutput(fileHandler, basePath, request, response, pathname) {
  if (request.method !== 'GET' && request.method !== 'HEAD') {
    return sendStatus(response.setHeader('Allow', 'GET, HEAD'), 405)
  }
  const requestPath = decodeUrlPath(pathname)
  if (!requestPath) return sendStatus(response, 400)
  /** @param {string} location */
  function redirect(location) {
    const query = request.url?.slice(pathname.length)
    sendStatus(response.setHeader('Location', encodeUrlPath(location) + query), 302)
  }
  if (!requestPath.startsWith(basePath)) {
    return requestPath === '/' || `${requestPath}/` === basePath ? redirect(basePath) : sendStatus(response, 404)
  }
  const urlPath = requestPath.slice(basePath.length - 1)
  // Relative URLs in the index of a directory need the trailing slash.
  const isDirectory = !urlPath.endsWith('/') && (await fileHandler.findFile(`${urlPath}/index.html`))
  if (isDirectory) return redirect(`${requestPath}/`)
  for (const candidate of [urlPath, ...listFallbackPages(request, urlPath)]) {
    const file = await fileHandler.findFile(candidate)
    if (file) return sendFile(request, response.setHeader('Cache-Control', 'no-cache'), file)
  }
  sendStatus(response, 404)
}

/** @param {import('./flags.js').Command} command */
async function runPreview(command) {
  const options = await loadOptions(command)
  const { absWorkingDir = '', outfile = '', outdir = path.dirname(outfile), publicPath } = options
  const outputDirectory = path.resolve(absWorkingDir, outdir)
  if (!fs.statSync(outputDirectory, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UsageError(`The directory ${JSON.stringify(outdir)} does not exist`, 'Run "rbundle build" first.')
  }
  const isOwnOrigin = publicPath && /^\/(?!\/)/.test(publicPath)
  const basePath = (isOwnOrigin && decodeUrlPath(`${publicPath}/`)) || '/'
  const fileHandler = new FileHandler(outputDirectory, undefined, undefined)

  const address = { host: getListenHost(command.cliOptions), port: command.cliOptions.port }
  const server = new HttpServer(address, outputDirectory, options, (...args) =>
    serveOutput(fileHandler, basePath, ...args),
  )
  await server.listen()
  server.printUrls(encodeUrlPath(basePath))
}

module.exports = { runPreview }
