// Polling for asynchronous effects, such as the rebuilds of watch mode.
'use strict'

const { setTimeout: sleep } = require('node:timers/promises')

/** Calls `check` until it returns without throwing. Rethrows after a timeout of 30 seconds. */
async function waitUntil(check) {
  const deadline = Date.now() + 30_000
  for (;;) {
    try {
      return await check()
    } catch (error) {
      if (Date.now() > deadline) throw error
      await sleep(10)
    }
  }
}

module.exports = { sleep, waitUntil }
