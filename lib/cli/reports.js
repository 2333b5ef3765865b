// The files and tables that the CLI derives from a result: the mangle cache, the metafile and `--analyze`.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const binding = require('../api/binding.js')
const { UsageError } = require('./flags.js')

/** @import { BuildResult, LogOptions, Metafile } from '../../index.js' */
/** @import { Command } from './flags.js' */

/** Outside the output directory, because it names every source file and must not be deployed. */
const TREEMAP_FILE = 'rbundle-analysis.html'

/** @param {string | undefined} file */
function readMangleCache(file) {
  if (!file) return undefined
  try {
    return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8').replace(/^\uFEFF/, '')) : {}
  } catch (error) {
    const { message } = /** @type {Error} */ (error)
    throw new UsageError(`Cannot read the mangle cache ${JSON.stringify(file)}: ${message}`)
  }
}

/** @type {(file: string | undefined, value: unknown) => void} */
function writeJson(file, value) {
  if (file) binding.writeFile(path.resolve(file), `${JSON.stringify(value, null, 2)}\n`)
}

/** @type {(metafile: Metafile, format: true | 'verbose' | 'html', logOptions: LogOptions) => void} */
function reportAnalysis(metafile, format, logOptions) {
  const { isColorEnabled, printStatus } = require('../api/log.js')
  if (format === 'html') {
    binding.writeFile(path.resolve(TREEMAP_FILE), require('./analyze/treemap.js').renderTreemap(metafile))
    printStatus(`\nWrote ${TREEMAP_FILE}`, logOptions)
  } else if (format === 'verbose') {
    const style = { verbose: true, color: isColorEnabled(logOptions) }
    process.stderr.write(`${require('../api/messages.js').analyzeMetafile(metafile, style)}\n`)
  } else {
    process.stderr.write(`\n${require('./analyze/packages.js').formatPackageTable(metafile)}\n`)
  }
}

/**
 * @param {Command} command
 * @param {Partial<Pick<BuildResult, 'mangleCache' | 'metafile'>>} result
 */
function writeReports({ options, cliOptions }, { mangleCache, metafile }) {
  writeJson(cliOptions.mangleCache, mangleCache)
  writeJson(cliOptions.metafile, metafile)
  if (cliOptions.analyze && metafile) reportAnalysis(metafile, cliOptions.analyze, options)
}

module.exports = { readMangleCache, writeReports }
