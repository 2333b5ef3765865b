// `rbundle dev`: passes the config file and the flags to the development server.
'use strict'

const { runDevCommand } = require('../dev/command.js')
const { getListenHost, loadOptions } = require('./config.js')

/** @param {import('./flags.js').Command} command */
function runDev(command) {
  /** @type {string[]} */
  const configFiles = []
  const { port } = command.cliOptions
  const host = getListenHost(command.cliOptions)
  return runDevCommand({ loadOptions: () => loadOptions(command, configFiles), configFiles, port, host })
}

module.exports = { runDev }
