// Prints to standard error: messages, the summary of a build, and the status lines of `watch` and `serve`.
'use strict'

const path = require('node:path')
const binding = require('./binding.js')
const { renderMessages } = require('./messages.js')

/** @import { LogLevel, LogOptions, Message } from '../../index.js' */
/** @import { Log } from './native.js' */

/** @type {LogLevel[]} In ascending order of severity. */
const LOG_LEVELS = ['verbose', 'debug', 'info', 'warning', 'error', 'silent']
const DEFAULT_LOG_LIMIT = 10
const MAX_SUMMARY_FILE_COUNT = 20

/** The parameters of ANSI escape sequences. */
const STYLE = { bold: 1, green: 32, cyan: 36, dim: 37 }

/** @type {(options: LogOptions, level: LogLevel) => boolean} */
const isLevelEnabled = (options, level) =>
  LOG_LEVELS.indexOf(options.logLevel || 'warning') <= LOG_LEVELS.indexOf(level)

/** @param {LogOptions} options */
function isColorEnabled({ color }) {
  return typeof color === 'boolean' ? color : Boolean(process.stderr.isTTY) && process.stderr.hasColors()
}

/** @type {(options: LogOptions, style: number, text: string) => string} */
const applyStyle = (options, style, text) => (isColorEnabled(options) ? `\x1b[${style}m${text}\x1b[0m` : text)

/** @type {(count: number, noun: string) => string} */
const formatCount = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`

/** @type {(printed: Message[], all: Message[], noun: string) => string} Such as "2 of 5 errors"; empty for none. */
function formatPrintedCount(printed, all, noun) {
  if (all.length === 0) return ''
  const total = formatCount(all.length, noun)
  return printed.length < all.length ? `${printed.length} of ${total}` : total
}

/**
 * @param {Log} log
 * @param {LogOptions} options May be invalid, since `log` may report a validation error.
 */
function printLog({ errors, warnings, notices = [] }, options) {
  const style = { color: isColorEnabled(options), terminalWidth: process.stderr.columns, logStyle: options.logStyle }
  const { logLimit = DEFAULT_LOG_LIMIT } = options
  const limit = logLimit > 0 ? logLimit : Infinity
  const printedErrors = isLevelEnabled(options, 'error') ? errors.slice(0, limit) : []
  const printedWarnings = isLevelEnabled(options, 'warning') ? warnings.slice(0, limit - printedErrors.length) : []

  /** @type {(messages: Message[], kind: LogLevel) => string} */
  const renderText = (messages, kind) => renderMessages(messages, { ...style, kind }).join('')
  let output = ''
  for (const kind of LOG_LEVELS) {
    const messages = notices.filter(([level]) => level === kind).map(([, message]) => message)
    output += renderText(messages, kind)
  }
  output += renderText(printedWarnings, 'warning') + renderText(printedErrors, 'error')

  const messageCount = errors.length + warnings.length
  if (isLevelEnabled(options, 'info') && messageCount > 0) {
    const warningCount = formatPrintedCount(printedWarnings, warnings, 'warning')
    const errorCount = formatPrintedCount(printedErrors, errors, 'error')
    output += [warningCount, errorCount].filter(Boolean).join(' and ')
    output += messageCount > limit ? ' shown (disable the message limit with --log-limit=0)\n' : '\n'
  }
  process.stderr.write(output)
}

/**
 * Returns the files that the summary lists: the largest, with source maps last.
 * @template {{ path: string, size: number }} File
 * @param {File[]} files
 */
function selectSummaryFiles(files) {
  /** @param {File} file */
  const getSortGroup = file => (file.path.endsWith('.map') ? 1 : 0)
  return files
    .toSorted((left, right) => getSortGroup(left) - getSortGroup(right) || right.size - left.size)
    .slice(0, MAX_SUMMARY_FILE_COUNT)
}

/**
 * @param {{ path: string, size: number, gzipSize?: number }[]} files
 * @param {number} durationMs
 * @param {LogOptions} options
 */
function printSummary(files, durationMs, options) {
  const rows = selectSummaryFiles(files).map(({ path: filePath, size, gzipSize }) => ({
    name: path.relative('', filePath),
    size: binding.formatSize(size),
    gzipCell: gzipSize === undefined ? '' : `  gzip ${binding.formatSize(gzipSize).padStart(7)}`,
  }))
  const rowWidth = Math.max(...rows.map(({ name, size }) => name.length + size.length))
  const lines = rows.map(({ name, size, gzipCell }) => {
    const padding = ' '.repeat(rowWidth - name.length - size.length + 2)
    return `  ${applyStyle(options, STYLE.bold, name)}${padding}${applyStyle(options, STYLE.cyan, size)}${gzipCell}\n`
  })
  const omittedCount = files.length - rows.length
  if (omittedCount > 0) lines.push(`  ...and ${formatCount(omittedCount, 'more output file')}...\n`)
  process.stderr.write(`\n${lines.join('')}\n⚡ ${applyStyle(options, STYLE.green, `Done in ${durationMs}ms`)}\n`)
}

/**
 * Prints `text` if `logLevel` is `info` or lower.
 * @param {string} text
 * @param {LogOptions} options
 */
function printStatus(text, options) {
  if (isLevelEnabled(options, 'info')) process.stderr.write(`${applyStyle(options, STYLE.dim, text)}\n`)
}

module.exports = {
  formatCount,
  isColorEnabled,
  isLevelEnabled,
  printLog,
  printStatus,
  printSummary,
  selectSummaryFiles,
}
