// Implements `--watch` and `--serve`.
'use strict'

const rbundle = require('../../index.js')
const { printStatus } = require('../api/log.js')

/**
 * Watches or serves, until the parent process closes standard input.
 * @param {import('./flags.js').Command} command
 * @param {import('../../index.js').ServeOptions} [serveOptions]
 */
async function runContext({ options, cliOptions }, serveOptions) {
  const context = await rbundle.context(/** @type {import('../../index.js').BuildOptions} */ (options))
  if (serveOptions) await context.serve(serveOptions)
  if (cliOptions.watch) await context.watch({ delay: cliOptions.watchDelay })
  // In a terminal Ctrl+C stops the process, and reading standard input would suspend a background job.
  if (cliOptions.watch === 'forever' || options.stdin || require('node:tty').isatty(0)) return
  process.stdin.resume().on('end', () => {
    const hint = 'use "--watch=forever" to keep going'
    printStatus(`[${serveOptions ? 'serve' : 'watch'}] stopped because stdin was closed (${hint})`, options)
    context.dispose()
  })
}

module.exports = { runContext }
