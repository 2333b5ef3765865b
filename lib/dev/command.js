// `rbundle dev`: a dev server that restarts when the config file changes.
'use strict'

const path = require('node:path')
const api = require('../../index.js')
const { printStatus } = require('../api/log.js')
const { FileWatcher } = require('./file-watcher.js')
const { DevServer, reportRestartFailure } = require('./server.js')

/** @import { BuildOptions, ServeOptions } from '../../index.js' */

/** @typedef {BuildOptions & { serve?: ServeOptions }} DevOptions */

/**
 * Resolves once the server listens. A later failure is reported, and lasts until the config file changes again.
 * @param {object} command
 * @param {() => Promise<DevOptions>} command.loadOptions Reads the config file, and refills `configFiles`.
 * @param {string[]} command.configFiles
 * @param {number} [command.port] Takes precedence over the config file, like `host`.
 * @param {string} [command.host]
 */
async function runDevCommand({ loadOptions, configFiles, port, host }) {
  /** @type {DevServer | undefined} */
  let server
  /** @type {number | undefined} An automatically chosen port is reused, so that open pages can reconnect. */
  let lastPort

  /** @param {DevOptions} devOptions */
  async function startServer({ serve = {}, ...buildOptions }) {
    const requestedPort = port ?? serve.port
    const serveOptions = { ...serve, host: host ?? serve.host, port: requestedPort || (lastPort ?? requestedPort) }
    server = await DevServer.start(buildOptions, serveOptions, api)
    lastPort = server.port
  }

  let options = await loadOptions()
  await startServer(options)

  const configWatcher = new FileWatcher(async changedFile => {
    printStatus(`[dev] restarting (change: ${JSON.stringify(path.relative('', changedFile))})`, options)
    const previousOptions = options
    try {
      options = await loadOptions()
      await server?.close()
      server = undefined
      await startServer(options)
    } catch (thrown) {
      const errors = reportRestartFailure(thrown, previousOptions)
      options = previousOptions
      // Pages need a server to show the errors.
      if (!server) await startServer(options).catch(error => reportRestartFailure(error, options))
      server?.setRestartErrors(errors)
    }
    configWatcher.setFiles(configFiles)
  })
  configWatcher.setFiles(configFiles)
}

module.exports = { runDevCommand }
