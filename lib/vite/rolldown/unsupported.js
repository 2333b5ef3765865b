// The error for a Rolldown option, hook or method that has no equivalent in rbundle.
'use strict'

class UnsupportedError extends Error {
  /** @param {string} feature */
  constructor(feature) {
    super(`rbundle does not support ${feature}`)
  }
}

/**
 * The `UnsupportedError` that `error` is, or that a plugin threw in the build that failed with `error`.
 * @param {any} error
 * @returns {UnsupportedError | undefined}
 */
function findUnsupportedError(error) {
  /** @type {import('../../../index.js').Message[]} */
  const messages = error?.errors ?? []
  return [error, ...messages.map(message => message.detail)].find(cause => cause instanceof UnsupportedError)
}

module.exports = { UnsupportedError, findUnsupportedError }
