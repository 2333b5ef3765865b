// `rbundle build`: a production build that replaces the outputs of the previous one.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const rbundle = require('../../index.js')
const { ON_OUTPUT_FILES } = require('../api/results.js')
const { loadOptions } = require('./config.js')
const { hasOutputRecord, updateOutputRecord } = require('./output-record.js')
const { writeReports } = require('./reports.js')

/** @import { BuildOptions, BuildResult, Plugin } from '../../index.js' */
/** @typedef {{ path: string, size: number, gzipSize?: number }} WrittenFile */

const COMPRESSIBLE_PATTERN = /\.([cm]?js|css|html|json|svg|wasm)$/

/** @param {BuildOptions} options */
function enableMinification(options) {
  // `minify: true` would override a `false` for one of its parts.
  if (options.minify !== undefined) return
  options.minifyIdentifiers ??= true
  options.minifySyntax ??= true
  options.minifyWhitespace ??= true
}

/** @type {(files: WrittenFile[], startTime: number, options: BuildOptions) => Promise<void>} */
async function printBuildSummary(files, startTime, options) {
  const { isLevelEnabled, printSummary, selectSummaryFiles } = require('../api/log.js')
  if (!isLevelEnabled(options, 'info') || files.length === 0) return
  const gzip = require('node:util').promisify(require('node:zlib').gzip)
  /** @param {WrittenFile} file */
  async function measureFile(file) {
    // A later `onEnd` callback may have moved the file.
    if (!COMPRESSIBLE_PATTERN.test(file.path) || !fs.statSync(file.path, { throwIfNoEntry: false })?.isFile()) return
    file.gzipSize = (await gzip(fs.readFileSync(file.path), { chunkSize: Math.max(file.size, 1024) })).length
  }
  await Promise.all(selectSummaryFiles(files).map(measureFile))
  printSummary(files, Date.now() - startTime, options)
}

/** @param {import('./flags.js').Command} command */
async function runBuild(command) {
  const startTime = Date.now()
  const { cliOptions } = command
  const options = await loadOptions(command)
  enableMinification(options)
  const workingDirectory = path.resolve(options.absWorkingDir ?? '')
  const isWriting = options.write !== false
  const outputDirectory = isWriting && options.outdir ? path.resolve(workingDirectory, options.outdir) : undefined
  // The metafile lists the inputs, which must survive even if an earlier build wrote them.
  const mayRemoveFiles = outputDirectory && (cliOptions.watch || hasOutputRecord(outputDirectory))
  if (mayRemoveFiles || cliOptions.metafile || cliOptions.analyze) options.metafile = true

  /** @type {WrittenFile[]} */
  let files = []
  /** @param {BuildResult} result */
  function finishBuild(result) {
    const isSuccess = result.errors.length === 0
    if (outputDirectory && files.length) {
      const inputs = isSuccess && result.metafile ? Object.keys(result.metafile.inputs) : undefined
      const inputPaths = inputs?.map(input => path.resolve(workingDirectory, input.replace(/\?.*/s, '')))
      updateOutputRecord(
        outputDirectory,
        files.map(file => file.path),
        inputPaths,
      )
    }
    if (isSuccess) writeReports({ ...command, options }, result)
  }
  /** @type {Plugin} */
  const finishPlugin = { name: 'rbundle', setup: build => build.onEnd(finishBuild) }
  const { plugins = [] } = options
  Object.assign(options, {
    // The API reports a value of another type.
    plugins: Array.isArray(plugins) ? [...plugins, finishPlugin] : plugins,
    [ON_OUTPUT_FILES]: (/** @type {WrittenFile[]} */ outputFiles) => (files = outputFiles),
  })
  if (cliOptions.watch) return require('./watch.js').runContext({ ...command, options })
  await rbundle.build(options)
  if (isWriting) await printBuildSummary(files, startTime, options)
}

module.exports = { runBuild }
