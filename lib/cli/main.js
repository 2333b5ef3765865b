#!/usr/bin/env node
// The `rbundle` command: parses the arguments, loads only the module that runs them, and prints an error.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const rbundle = require('../../index.js')
const { LOG_DEFAULTS, parseFlags } = require('./flags.js')
const { readMangleCache } = require('./reports.js')

/** @import { LogOptions } from '../../index.js' */

/** A reader such as `head` may close the pipe early. */
function ignoreClosedStdout() {
  process.stdout.on('error', error => {
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EPIPE') throw error
  })
}

/** @param {string} text */
function printText(text) {
  ignoreClosedStdout()
  process.stdout.write(text)
}

/** @param {string[]} args */
async function main(args) {
  if (args.includes('--version') || args.includes('-v')) return printText(`${rbundle.version}\n`)
  if (args.includes('--help') || args.includes('-h') || (args.length === 0 && require('node:tty').isatty(0))) {
    return printText(fs.readFileSync(path.join(__dirname, 'help.txt'), 'utf8'))
  }
  const command = parseFlags(args)
  const { options, cliOptions } = command
  if (cliOptions.mangleCache) options.mangleCache = readMangleCache(cliOptions.mangleCache)
  if (process.env.NODE_PATH && command.name !== 'transform') {
    options.nodePaths = process.env.NODE_PATH.split(path.delimiter).filter(Boolean)
  }
  if (command.name === 'build') return require('./build.js').runBuild(command)
  if (command.name === 'preview') return require('./preview.js').runPreview(command)
  if (command.name === 'dev') return require('./dev.js').runDev(command)
  ignoreClosedStdout()
  command.options = { ...LOG_DEFAULTS, ...options }
  const { runBundle, runTransform } = require('./bundle.js')
  return command.name === 'bundle' ? runBundle(command) : runTransform(command)
}

const args = process.argv.slice(2)
main(args).catch(async error => {
  process.exitCode = 1
  await rbundle.stop()
  // The API has already printed a `BuildFailure`.
  if (error.errors) return
  const notes = error.hint ? [{ text: error.hint, location: null }] : []
  const errors = [
    { ...require('../api/messages.js').createMessageFromThrown(error, ''), notes, location: error.location ?? null },
  ]
  // `parseFlags` may have thrown, so `--log-level` and `--color` are parsed separately.
  const level = args.findLast(argument => argument.startsWith('--log-level='))?.split('=')[1] ?? 'info'
  const colorFlag = args.findLast(argument => /^--color(=|$)/.test(argument))
  const color = colorFlag ? colorFlag !== '--color=false' : undefined
  require('../api/log.js').printLog(
    { errors, warnings: [] },
    { logLevel: /** @type {LogOptions['logLevel']} */ (level), color },
  )
})
