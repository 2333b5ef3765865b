// The `proxy` option: forwards the requests and WebSockets whose path matches a rule to another server.
'use strict'

const { validateObject } = require('../api/validation.js')
const { rejectUpgrade, sendStatus } = require('../serve/responses.js')

/** @import { IncomingMessage, ServerResponse } from 'node:http' */
/** @import { Socket } from 'node:net' */
/** @import { ProxyOptions } from '../../index.js' */
/** @import { Schema } from '../api/validation.js' */

/** @type {Schema} */
const PROXY_OPTIONS = {
  changeOrigin: 'boolean',
  cookieDomainRewrite: 'string',
  headers: 'stringMap',
  rewrite: 'function',
  secure: 'boolean',
  target: 'string',
  ws: 'boolean',
  xfwd: 'boolean',
}
const TARGET_PROTOCOLS = ['http:', 'https:', 'ws:', 'wss:']

class ProxyRule {
  #pattern
  #options
  #rewrite
  #proxyServer

  /**
   * @param {string} key A path prefix, or a regular expression if it starts with `^`.
   * @param {string | ProxyOptions} value
   */
  constructor(key, value) {
    const errorContext = `in proxy ${JSON.stringify(key)}`
    const options = typeof value === 'string' ? { target: value, changeOrigin: true } : value
    const { rewrite, ws = true, headers = [], ...libraryOptions } = validateObject(options, PROXY_OPTIONS, errorContext)
    if (!/^[/^]/.test(key)) throw new TypeError(`The path ${errorContext} must start with "/" or "^"`)
    if (!TARGET_PROTOCOLS.includes(URL.parse(options.target)?.protocol ?? '')) {
      throw new TypeError(`"target" ${errorContext} must be an HTTP or WebSocket URL, such as "http://localhost:3000"`)
    }
    this.forwardsWebSockets = /** @type {boolean} */ (ws)
    this.#pattern = new RegExp(key.startsWith('^') ? key : `^${RegExp.escape(key)}`)
    this.#options = { secure: true, ...libraryOptions, target: options.target, headers: Object.fromEntries(headers) }
    this.#rewrite = /** @type {ProxyOptions['rewrite']} */ (rewrite)
    // An `error` event without a listener would be thrown. It reports a client's socket, which closes by itself.
    this.#proxyServer = require('http-proxy-3')
      .createProxyServer()
      .on('error', () => {})
  }

  /** @param {IncomingMessage} request */
  matchesRequest({ url = '' }) {
    return this.#pattern.test(url)
  }

  /** @param {IncomingMessage} request */
  #rewriteUrl(request) {
    if (this.#rewrite) request.url = this.#rewrite(request.url ?? '/')
  }

  /** @type {(request: IncomingMessage, response: ServerResponse) => Promise<void>} */
  async forwardRequest(request, response) {
    this.#rewriteUrl(request)
    /** @type {NodeJS.ErrnoException | void} */
    const error = await new Promise(resolve => {
      response.on('close', resolve)
      this.#proxyServer.web(request, response, this.#options, resolve)
    })
    if (!error) return
    if (response.headersSent) throw error
    const { host } = new URL(this.#options.target)
    sendStatus(response, 502, `Cannot reach the proxy target ${host}: ${error.code ?? error.message}`)
  }

  /** @type {(request: IncomingMessage, socket: Socket, head: Buffer) => void} */
  forwardWebSocket(request, socket, head) {
    const handleError = () => (socket.writable && !socket.bytesWritten ? rejectUpgrade(socket, 502) : socket.destroy())
    try {
      this.#rewriteUrl(request)
      this.#proxyServer.ws(request, socket, head, this.#options, handleError)
    } catch {
      handleError()
    }
  }
}

/** @param {Record<string, string | ProxyOptions>} proxy */
const createProxyRules = proxy => Object.entries(proxy).map(([key, value]) => new ProxyRule(key, value))

module.exports = { createProxyRules }
