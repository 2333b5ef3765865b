// The HTTP server of `context.serve`, with or without `hot`: TLS, the `Host` and `Origin` checks, CORS and `onRequest`.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { printBackgroundError } = require('../api/background-errors.js')
const { validateObject } = require('../api/validation.js')
const { getReachableHosts, isAllowedHost, listenOnFreePort, printServerUrls } = require('./listen.js')
const { rejectUpgrade, sendStatus } = require('./responses.js')

/** @import { IncomingMessage, Server, ServerResponse } from 'node:http' */
/** @import { Socket } from 'node:net' */
/** @import { LogOptions, ServeOptions } from '../../index.js' */
/** @import { Schema } from '../api/validation.js' */

/** @typedef {(request: IncomingMessage, response: ServerResponse, pathname: string) => Promise<void>} RequestHandler */
/** @typedef {(request: IncomingMessage, socket: Socket, head: Buffer, pathname: string) => void} UpgradeHandler */

/** @type {Schema} */
const HTTP_OPTIONS = {
  certfile: 'string',
  cors: 'object',
  host: 'string',
  keyfile: 'string',
  onRequest: 'function',
  port: 'integer',
}

/** Tried in order. Port 0 selects any free port. */
const DEFAULT_PORTS = [8000, 8001, 8002, 8003, 8004, 8005, 8006, 8007, 8008, 8009, 0]

/** @type {(options: ServeOptions, workingDirectory: string) => Server} */
function createServer({ keyfile, certfile }, workingDirectory) {
  if (!keyfile && !certfile) return require('node:http').createServer()
  if (!keyfile || !certfile) throw new Error('Must specify both key and certificate for HTTPS')
  const [key, cert] = [keyfile, certfile].map(file => fs.readFileSync(path.resolve(workingDirectory, file)))
  return require('node:https').createServer({ key, cert })
}

/**
 * @param {string} origin
 * @param {string[]} patterns Each may have one `*`.
 */
function findOriginPattern(origin, patterns) {
  return patterns.find(pattern => {
    const wildcardIndex = pattern.indexOf('*')
    if (wildcardIndex < 0) return pattern === origin
    const [prefix, suffix] = [pattern.slice(0, wildcardIndex), pattern.slice(wildcardIndex + 1)]
    return origin.startsWith(prefix) && origin.slice(prefix.length).endsWith(suffix)
  })
}

/** @param {IncomingMessage} request */
const getPathname = request => (request.url ?? '/').split('?')[0]

class HttpServer {
  /** @type {string[]} Set by `listen`, like `port`. */
  hosts = []
  port = 0
  /** @type {Set<Socket>} `closeAllConnections` does not close these. */
  #upgradedSockets = new Set()
  /** @type {string[]} */
  #allowedOrigins
  #server
  #host
  #scheme
  #options
  #logOptions

  /**
   * @param {ServeOptions} options Validated against `HTTP_OPTIONS`.
   * @param {string} workingDirectory
   * @param {LogOptions} logOptions
   * @param {RequestHandler} handleRequest Called only for an allowed host.
   */
  constructor(options, workingDirectory, logOptions, handleRequest) {
    const cors = validateObject(options.cors ?? {}, { origin: 'stringOrStrings' }, 'on "cors" object')
    this.#allowedOrigins = cors.origin ?? []
    this.#host = options.host ?? '127.0.0.1'
    this.#scheme = options.keyfile ? 'https' : 'http'
    this.#options = options
    this.#logOptions = logOptions
    this.#server = createServer(options, workingDirectory)
    this.#server.on('request', (request, response) => this.#respond(request, response, handleRequest))
  }

  async listen() {
    const { port } = this.#options
    const address = await listenOnFreePort(this.#server, this.#host, port === undefined ? DEFAULT_PORTS : [port])
    this.hosts = getReachableHosts(address)
    this.port = address.port
    this.#server.on('error', error => printBackgroundError('Cannot accept a connection', error, this.#logOptions))
  }

  /** @param {string} pathname */
  printUrls(pathname) {
    printServerUrls({ scheme: this.#scheme, hosts: this.hosts, port: this.port, pathname }, this.#logOptions)
  }

  /**
   * The same-origin policy does not cover WebSockets, so this also checks `Origin`, which every browser sends.
   * @param {UpgradeHandler} handleUpgrade
   */
  acceptUpgrades(handleUpgrade) {
    this.#server.on('upgrade', (request, stream, head) => {
      const socket = /** @type {Socket} */ (stream)
      this.#upgradedSockets.add(socket)
      socket.on('close', () => this.#upgradedSockets.delete(socket)).on('error', () => socket.destroy())
      if (!this.#hasAllowedHost(request) || !this.#hasAllowedOrigin(request)) rejectUpgrade(socket, 403)
      else handleUpgrade(request, socket, head, getPathname(request))
    })
  }

  close() {
    this.#server.close()
    this.#server.closeAllConnections()
    for (const socket of this.#upgradedSockets) socket.destroy()
  }

  /** @param {IncomingMessage} request */
  #hasAllowedHost({ headers }) {
    return isAllowedHost(headers.host, [this.#host, ...this.hosts])
  }

  /** @param {IncomingMessage} request */
  #hasAllowedOrigin({ headers: { host, origin } }) {
    if (origin === undefined || origin === `${this.#scheme}://${host}`) return true
    return findOriginPattern(origin, this.#allowedOrigins) !== undefined
  }

  /** @type {(response: ServerResponse, origin: string | undefined) => void} */
  #setCorsHeaders(response, origin) {
    if (this.#allowedOrigins.length) response.setHeader('Vary', 'Origin')
    const pattern = origin && findOriginPattern(origin, this.#allowedOrigins)
    if (pattern) response.setHeader('Access-Control-Allow-Origin', pattern === '*' ? '*' : origin)
  }

  /** @type {(request: IncomingMessage, response: ServerResponse, handleRequest: RequestHandler) => Promise<void>} */
  async #respond(request, response, handleRequest) {
    const startTime = performance.now()
    const pathname = getPathname(request)
    const remoteAddress = `${request.socket.remoteAddress}:${request.socket.remotePort}`
    try {
      if (this.#hasAllowedHost(request)) {
        this.#setCorsHeaders(response, request.headers.origin)
        await handleRequest(request, response, pathname)
      } else {
        sendStatus(response, 403, `The host ${JSON.stringify(request.headers.host ?? '')} is not allowed`)
      }
    } catch (error) {
      if (response.headersSent) response.destroy()
      else sendStatus(response, 500, /** @type {Error} */ (error).message)
    }
    const { method = 'GET' } = request
    const timeInMS = Math.round(performance.now() - startTime)
    try {
      await this.#options.onRequest?.({ remoteAddress, method, path: pathname, status: response.statusCode, timeInMS })
    } catch (thrown) {
      printBackgroundError('The "onRequest" callback failed', thrown, this.#logOptions)
    }
  }
}

module.exports = { HTTP_OPTIONS, HttpServer }
