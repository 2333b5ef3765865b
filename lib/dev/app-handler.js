// Maps request paths to the outputs of a hot build, the files in `publicDir`, and the page of a client-side route.
//
// Invariant: no other file is read.
'use strict'

const path = require('node:path')
const { FileHandler, decodeUrlPath } = require('../serve/file-handler.js')
const { sendFile, sendStatus } = require('../serve/responses.js')
const { listFallbackPages } = require('../serve/routes.js')
const { ERROR_PAGE, insertClient } = require('./pages.js')

/** @import { IncomingMessage, ServerResponse } from 'node:http' */
/** @import { OutputFile } from '../../index.js' */
/** @import { File } from '../serve/responses.js' */
/** @import { HotBuild } from './hot-build.js' */

/** @type {(request: IncomingMessage, response: ServerResponse, output: OutputFile) => Promise<void>} */
async function sendOutput(request, response, output) {
  // The browser keeps its compiled code for a script that revalidates.
  const entityTag = `"${output.hash}"`
  response.setHeader('ETag', entityTag)
  if (request.headers['if-none-match'] === entityTag) response.writeHead(304).end()
  else await sendFile(request, response, { path: output.path, size: output.contents.length, contents: output.contents })
}

/** @type {(response: ServerResponse, status: number, html: string) => void} */
function sendPage(response, status, html) {
  response.writeHead(status, { 'Content-Type': 'text/html; charset=utf-8' }).end(html)
}

/** @type {(build: HotBuild, urlPath: string) => Promise<File | undefined>} */
async function findPublicFile({ options: { publicDir = 'public' }, workingDirectory }, urlPath) {
  if (!publicDir) return undefined
  return new FileHandler(path.resolve(workingDirectory, publicDir), undefined, undefined).findFile(urlPath)
}

/** @type {(build: HotBuild, request: IncomingMessage, response: ServerResponse, pathname: string) => Promise<void>} */
async function handleAppRequest(build, request, response, pathname) {
  const { basePath } = build
  if (!pathname.startsWith(basePath)) {
    const isRoot = pathname === '/' || `${pathname}/` === basePath
    return isRoot ? sendStatus(response.setHeader('Location', basePath), 302) : sendStatus(response, 404)
  }
  const requestedPath = decodeUrlPath(pathname.slice(basePath.length))
  if (!requestedPath) return sendStatus(response, 400)
  const urlPath = requestedPath.endsWith('/') ? `${requestedPath}index.html` : requestedPath
  const output = await build.findOutput(urlPath)
  if (output && !urlPath.endsWith('.html')) return sendOutput(request, response, output)
  const publicFile = output ? undefined : await findPublicFile(build, urlPath)
  if (publicFile) return sendFile(request, response, publicFile)

  const fallbackPages = listFallbackPages(request, requestedPath)
  const page = output ?? (fallbackPages.length ? await build.findOutput(...fallbackPages) : undefined)
  if (build.errors.length && (page || fallbackPages.length)) return sendPage(response, 503, ERROR_PAGE)
  if (!page) return sendStatus(response, 404)
  sendPage(response, 200, insertClient(page.text, { buildId: build.id, version: build.renderedVersion }))
}

module.exports = { handleAppRequest, sendOutput }
