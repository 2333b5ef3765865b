// Implements `context.serve` without `hot`: an HTTP server that rebuilds before it responds.
'use strict'

const path = require('node:path')
const { renderMessages } = require('../api/messages.js')
const { validateObject } = require('../api/validation.js')
const { FileHandler, containsPath } = require('./file-handler.js')
const { HTTP_OPTIONS, HttpServer } = require('./http-server.js')
const { LiveReload } = require('./live-reload.js')
const { sendStatus } = require('./responses.js')

/** @import { IncomingMessage, ServerResponse } from 'node:http' */
/** @import { Message, ServeOptions } from '../../index.js' */
/** @import { RunBuild } from '../api/context.js' */
/** @import { Session } from '../api/session.js' */
/** @import { Schema } from '../api/validation.js' */

/** @type {Schema} */
const SERVE_OPTIONS = { ...HTTP_OPTIONS, fallback: 'string', hot: 'boolean', servedir: 'string' }

/** A page load is a burst of requests. For this long after a build, a request rebuilds only if an input has changed. */
const REQUEST_BURST_MS = 250

/**
 * @param {Session} session
 * @param {ServeOptions} serveOptions
 * @param {RunBuild} runBuild
 */
async function startServer(session, serveOptions, runBuild) {
  const options = validateObject(serveOptions, SERVE_OPTIONS, 'in serve() call')
  const workingDirectory = session.native.getWorkingDirectory()
  const fileHandler = createFileHandler(session, options, workingDirectory)
  const liveReload = new LiveReload(session.options.publicPath)
  const server = new HttpServer(options, workingDirectory, session.options, handleRequest)
  await server.listen()

  /** @type {Message[]} */
  let errors = []
  let lastBuildTime = -Infinity
  session.native.retainContents()
  session.onBuildEnd = (files, buildErrors) => {
    errors = buildErrors
    lastBuildTime = performance.now()
    if (errors.length) return
    fileHandler.setOutputs(files)
    liveReload.broadcastChanges(fileHandler.outputs)
  }

  /** @type {(request: IncomingMessage, response: ServerResponse, pathname: string) => Promise<void>} */
  async function handleRequest(request, response, pathname) {
    if (request.method !== 'GET' && request.method !== 'HEAD') {
      return sendStatus(response.setHeader('Allow', 'GET, HEAD'), 405)
    }
    const acceptsEvents = request.headers.accept?.includes('text/event-stream')
    if (pathname === '/esbuild' && acceptsEvents) return liveReload.addClient(response)
    await runBuild(performance.now() - lastBuildTime < REQUEST_BURST_MS)
    if (errors.length) return sendStatus(response, 503, renderMessages(errors, { kind: 'error' }).join(''))
    await fileHandler.handleRequest(request, response, pathname)
  }

  server.printUrls('/')
  runBuild(false)
  return {
    hosts: server.hosts,
    port: server.port,
    close() {
      liveReload.close()
      server.close()
    },
  }
}

/**
 * @param {Session} session
 * @param {ServeOptions} options
 * @param {string} workingDirectory
 */
function createFileHandler(session, options, workingDirectory) {
  const outputDirectory = session.native.getOutputDirectory() ?? undefined
  const { entryPoints = [], stdin } = session.options
  if (!outputDirectory && (stdin || Object.keys(entryPoints).length)) {
    throw new Error('Cannot serve an entry point without an output path')
  }
  const serveDirectory = options.servedir && path.resolve(workingDirectory, options.servedir)
  if (serveDirectory && outputDirectory && !containsPath(serveDirectory, outputDirectory)) {
    /** @param {string} directory */
    const quotePath = directory => JSON.stringify(path.relative(workingDirectory, directory) || '.')
    throw new Error(
      `Output directory ${quotePath(outputDirectory)} must be contained in serve directory ${quotePath(serveDirectory)}`,
    )
  }
  return new FileHandler(
    serveDirectory,
    outputDirectory,
    options.fallback && path.resolve(workingDirectory, options.fallback),
  )
}

module.exports = { startServer }
