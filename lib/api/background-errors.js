// Reports errors that no caller awaits. An unhandled rejection would terminate the host process.
'use strict'

const { createMessageFromThrown } = require('./messages.js')
const { printLogIfEnabled } = require('./results.js')

/** @import { LogOptions } from '../../index.js' */

/**
 * Prints `summary` and the message of `thrown` as an error, subject to `logLevel`.
 * @param {string} summary
 * @param {unknown} thrown
 * @param {LogOptions} logOptions
 */
function printBackgroundError(summary, thrown, logOptions) {
  const message = createMessageFromThrown(thrown, '')
  const errors = [{ ...message, text: `${summary}: ${message.text}` }]
  printLogIfEnabled('Build', { errors, warnings: [] }, logOptions)
}

module.exports = { printBackgroundError }
