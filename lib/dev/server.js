// Implements `context.serve({ hot: true })`: routes requests to the client, the proxy and the app, and sends the result
// of each build to the pages.
'use strict'

const path = require('node:path')
const { printStatus } = require('../api/log.js')
const { createMessageFromThrown, renderMessages } = require('../api/messages.js')
const { printLogIfEnabled } = require('../api/results.js')
const { validateObject } = require('../api/validation.js')
const { listEnvFiles } = require('../app/index.js')
const { HTTP_OPTIONS, HttpServer } = require('../serve/http-server.js')
const { rejectUpgrade, sendStatus } = require('../serve/responses.js')
const { handleAppRequest, sendOutput } = require('./app-handler.js')
const { FileWatcher } = require('./file-watcher.js')
const { HotBuild } = require('./hot-build.js')
const { CHANNEL_PATH, CLIENT_PATH, bundleClient } = require('./pages.js')
const { createProxyRules } = require('./proxy.js')
const { UpdateChannel } = require('./update-channel.js')

/** @import { BuildOptions, LogOptions, Message, PluginBuild, ServeOptions } from '../../index.js' */
/** @import { Schema } from '../api/validation.js' */
/** @import { RequestHandler, UpgradeHandler } from '../serve/http-server.js' */

/** @type {Schema} */
const DEV_OPTIONS = { ...HTTP_OPTIONS, hot: 'boolean', proxy: 'object' }

const MAX_OVERLAY_ERROR_COUNT = 20
const OVERLAY_COLUMN_COUNT = 160

/**
 * Returns the errors of a failed restart, and prints them unless `thrown` is a `BuildFailure`, which has been printed.
 * @type {(thrown: any, logOptions: LogOptions) => Message[]}
 */
function reportRestartFailure(thrown, logOptions) {
  if (thrown?.errors && thrown.warnings) return thrown.errors
  const errors = [createMessageFromThrown(thrown, '')]
  printLogIfEnabled('Build', { errors, warnings: [] }, logOptions)
  return errors
}

class DevServer {
  #channel = new UpdateChannel()
  #envWatcher = new FileWatcher(file => this.#restartBuild(file))
  /** @type {Message[]} The errors of a failed restart, which last until the next restart. */
  #restartErrors = []
  #client
  #build
  #buildOptions
  #api
  #proxyRules
  #httpServer

  /**
   * @param {BuildOptions} buildOptions Without the app defaults.
   * @param {ServeOptions} serveOptions
   * @param {PluginBuild['esbuild']} api
   */
  static async start(buildOptions, serveOptions, api) {
    const options = validateObject(serveOptions, DEV_OPTIONS, 'in serve() call with "hot"')
    const build = await HotBuild.open(buildOptions, api)
    /** @type {DevServer | undefined} */
    let server
    try {
      server = new DevServer(build, buildOptions, options, api)
      server.#envWatcher.setFiles(listEnvFiles(build.options))
      await server.#httpServer.listen()
    } catch (error) {
      await (server ?? build).close()
      throw error
    }
    server.#httpServer.printUrls(build.basePath)
    return server
  }

  /**
   * @param {HotBuild} build
   * @param {BuildOptions} buildOptions
   * @param {ServeOptions} serveOptions
   * @param {PluginBuild['esbuild']} api
   */
  constructor(build, buildOptions, serveOptions, api) {
    this.#build = build
    this.#buildOptions = buildOptions
    this.#api = api
    this.#client = bundleClient(api)
    // The request for the client reports a failure.
    this.#client.catch(() => {})
    this.#proxyRules = createProxyRules(serveOptions.proxy ?? {})
    this.#httpServer = new HttpServer(serveOptions, build.workingDirectory, build.options, this.#handleRequest)
    this.#httpServer.acceptUpgrades(this.#handleUpgrade)
    build.onBuildEnd = update => this.#broadcastState(update?.code)
  }

  get hosts() {
    return this.#httpServer.hosts
  }

  get port() {
    return this.#httpServer.port
  }

  /** @param {Message[]} errors Shown in the overlay, along with those of the build. */
  setRestartErrors(errors) {
    this.#restartErrors = errors
    this.#broadcastState(undefined)
  }

  async close() {
    this.#httpServer.close()
    await this.#envWatcher.close()
    await this.#build.close()
  }

  /** @param {string | undefined} code */
  #broadcastState(code) {
    const { id: buildId, version } = this.#build
    const messages = [...this.#restartErrors, ...this.#build.errors].slice(0, MAX_OVERLAY_ERROR_COUNT)
    const errors = messages.length
      ? renderMessages(messages, { kind: 'error', terminalWidth: OVERLAY_COLUMN_COUNT })
      : []
    this.#channel.broadcastState({ buildId, version, errors, code })
  }

  /**
   * `import.meta.env` is part of the options, so it needs a new session.
   * @param {string} changedFile
   */
  async #restartBuild(changedFile) {
    const previousBuild = this.#build
    printStatus(`[dev] restarting (change: ${JSON.stringify(path.basename(changedFile))})`, previousBuild.options)
    try {
      this.#build = await HotBuild.open(this.#buildOptions, this.#api)
    } catch (thrown) {
      return this.setRestartErrors(reportRestartFailure(thrown, previousBuild.options))
    }
    this.#restartErrors = []
    this.#build.onBuildEnd = previousBuild.onBuildEnd
    await previousBuild.close()
  }

  /** @type {RequestHandler} */
  #handleRequest = async (request, response, pathname) => {
    if (!pathname.startsWith('/')) return sendStatus(response, 400)
    const rule = pathname === CLIENT_PATH ? undefined : this.#proxyRules.find(rule => rule.matchesRequest(request))
    if (rule) return rule.forwardRequest(request, response)
    if (request.method !== 'GET' && request.method !== 'HEAD') {
      return sendStatus(response.setHeader('Allow', 'GET, HEAD'), 405)
    }
    response.setHeader('Cache-Control', 'no-cache')
    // Otherwise any site could run the app's scripts in a `<script>` element, and read their source text.
    response.setHeader('Cross-Origin-Resource-Policy', 'same-origin')
    if (pathname !== CLIENT_PATH) return handleAppRequest(this.#build, request, response, pathname)
    return sendOutput(request, response, await this.#client)
  }

  /** @type {UpgradeHandler} */
  #handleUpgrade = (request, socket, head, pathname) => {
    if (pathname === CHANNEL_PATH) return this.#channel.addClient(request, socket, head)
    const rule = this.#proxyRules.find(rule => rule.forwardsWebSockets && rule.matchesRequest(request))
    if (rule) rule.forwardWebSocket(request, socket, head)
    else rejectUpgrade(socket, 404)
  }
}

exports.DevServer = DevServer
exports.reportRestartFailure = reportRestartFailure
