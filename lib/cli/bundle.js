// The forms of the command that have no subcommand. They are esbuild's, and read no config file.
'use strict'

const rbundle = require('../../index.js')
const { isApp } = require('../app/index.js')
const { UsageError } = require('./flags.js')
const { writeReports } = require('./reports.js')

/** @import { BuildOptions, ServeOptions, TransformOptions } from '../../index.js' */
/** @import { Command } from './flags.js' */

const readStdin = () => require('node:stream/consumers').buffer(process.stdin)

/** @param {Command} command */
async function runTransform(command) {
  /** @type {TransformOptions} */
  const options = command.options
  // Standard output can hold only one file.
  if (options.sourcemap === true) options.sourcemap = 'inline'
  if (options.sourcemap && options.sourcemap !== 'inline') {
    throw new UsageError(`Use "--sourcemap" instead of "--sourcemap=${options.sourcemap}" when transforming stdin`)
  }
  if (options.legalComments === 'external') {
    throw new UsageError('Cannot use external legal comments when transforming stdin')
  }
  const result = rbundle.transformSync(await readStdin(), options)
  process.stdout.write(result.code)
  writeReports(command, result)
}

/**
 * @param {Command} command
 * @returns {ServeOptions}
 */
function getServeOptions({ options, cliOptions }) {
  const address = typeof cliOptions.serve === 'string' ? cliOptions.serve : ''
  const [matched, ipv6Address, host, port] = /^(?:(?:\[(.+)\]|([^:]*)):)?(\d*)$/.exec(address) ?? []
  if (matched === undefined) throw new UsageError(`Invalid value in "--serve=${address}"`, 'Use "PORT" or "HOST:PORT".')
  const { servedir, serveFallback: fallback, keyfile, certfile, corsOrigin: origin } = cliOptions
  return {
    host: ipv6Address ?? host,
    port: port ? Number(port) : undefined,
    servedir,
    fallback,
    keyfile,
    certfile,
    cors: { origin },
    onRequest({ remoteAddress, method, path, status, timeInMS }) {
      require('../api/log.js').printStatus(`${remoteAddress} - "${method} ${path}" ${status} [${timeInMS}ms]`, options)
    },
  }
}

/** @param {Command} command */
async function runBundle(command) {
  const { cliOptions } = command
  /** @type {BuildOptions} */
  const options = command.options
  if (cliOptions.metafile && !options.outdir && !options.outfile) {
    throw new UsageError('Cannot use "metafile" without an output path')
  }
  options.metafile = Boolean(cliOptions.metafile || cliOptions.analyze)

  const serveOptions =
    cliOptions.serve || cliOptions.servedir || cliOptions.serveFallback ? getServeOptions(command) : undefined
  const { loader, sourcefile } = cliOptions
  if (command.options.entryPoints.length === 0 && !serveOptions) {
    options.stdin = { contents: await readStdin(), loader, sourcefile, resolveDir: process.cwd() }
  } else if (loader || sourcefile) {
    const flag = loader ? '"loader" without extension' : '"sourcefile"'
    throw new UsageError(`${flag} only applies when reading from stdin`)
  }
  if (serveOptions || cliOptions.watch) {
    /** @type {import('../../index.js').Plugin} */
    const reportPlugin = {
      name: 'rbundle',
      setup: build => build.onEnd(result => (result.errors.length ? undefined : writeReports(command, result))),
    }
    options.plugins = [reportPlugin]
    return require('./watch.js').runContext(command, serveOptions)
  }
  // A page may need the Sass and PostCSS plugins, which a synchronous build cannot run.
  writeReports(command, isApp(options) ? await rbundle.build(options) : rbundle.buildSync(options))
}

module.exports = { runBundle, runTransform }
