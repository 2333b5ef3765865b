// Converts the addon's packets to the API's results and errors. Creating them here puts them in the caller's realm.
'use strict'

/** @import { BuildOptions, BuildResult, LogOptions, Message, OutputFile, TransformResult } from '../../index.js' */
/** @import { HandleTable } from './handle-table.js' */
/** @import { Log, NativeBuildResult, NativeResult, Packet, TransformPacket } from './native.js' */
/** @typedef {'Build' | 'Context' | 'Transform'} Operation */

const MAX_SUMMARY_ERROR_COUNT = 5
const STDOUT_PATH = '<stdout>'

/** The key of an internal option of `rbundle build`: a callback that receives the output files, instead of the summary. */
const ON_OUTPUT_FILES = Symbol('onOutputFiles')

/**
 * Creates the `BuildFailure` that `operation` throws.
 * @param {Operation} operation
 * @param {Log} log
 */
function createFailure(operation, { errors, warnings }) {
  const lines = errors.slice(0, MAX_SUMMARY_ERROR_COUNT).map(({ location, pluginName, text }) => {
    if (!location) return `error: ${text}`
    const pluginPrefix = pluginName ? `[plugin: ${pluginName}] ` : ''
    return `${location.file}:${location.line}:${location.column}: ERROR: ${pluginPrefix}${text}`
  })
  if (errors.length > MAX_SUMMARY_ERROR_COUNT) lines.push('...')
  const heading = `${operation} failed with ${errors.length} error${errors.length === 1 ? '' : 's'}:`
  return Object.assign(new Error([heading, ...lines].join('\n')), { errors, warnings })
}

/**
 * Prints `log` subject to `logLevel`, and loads the printer only if there may be something to print.
 * @param {Operation} operation
 * @param {Log} log
 * @param {LogOptions | undefined} options
 */
function printLogIfEnabled(operation, log, options) {
  const logLevel = options?.logLevel || (operation === 'Transform' ? 'silent' : 'warning')
  if (logLevel !== 'silent' && (log.errors.length || log.warnings.length || log.notices?.length)) {
    require('./log.js').printLog(log, { ...options, logLevel })
  }
}

/**
 * Prints the `errors` that prevented `operation` from starting, and returns the failure to throw.
 * @param {Operation} operation
 * @param {LogOptions | undefined} options
 * @param {Message[]} errors
 */
function reportSetupFailure(operation, options, errors) {
  const log = { errors, warnings: [] }
  printLogIfEnabled(operation, log, options)
  return createFailure(operation, log)
}

/**
 * Returns the result of `validate`, and rethrows its exception as a failure of `operation`.
 * @template T
 * @param {Operation} operation
 * @param {LogOptions | undefined} options
 * @param {() => T} validate
 */
function runValidation(operation, options, validate) {
  try {
    return validate()
  } catch (error) {
    throw reportSetupFailure(operation, options, [require('./messages.js').createMessageFromThrown(error, '')])
  }
}

/**
 * Modifies and returns `log`: replaces the handle in each `detail` with its value, and the index in each `lineText`
 * with its text.
 * @template {Log} T
 * @param {T & { lineTexts?: string[] }} log
 * @param {HandleTable} [handles]
 */
function decodeLog(log, handles) {
  const { errors, warnings, notices = [], lineTexts } = log
  for (const message of [...errors, ...warnings, ...notices.map(([, notice]) => notice)]) {
    message.detail = handles?.get(message.detail)
    for (const { location } of [message, ...message.notes]) {
      if (location && lineTexts) location.lineText = lineTexts[Number(location.lineText)]
    }
  }
  return log
}

/** @param {Uint8Array} bytes */
const decodeUtf8 = bytes => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength).toString()

/** @type {(path: string, hash: string, contents: Uint8Array) => OutputFile} */
function createOutputFile(path, hash, contents) {
  let isAddonMemory = true
  /** @type {string | undefined} */
  let text
  return {
    path,
    // Node cannot transfer the addon's memory to a worker, so it is copied, but lazily: `text` needs no copy.
    get contents() {
      if (isAddonMemory) {
        contents = new Uint8Array(contents)
        isAddonMemory = false
      }
      return contents
    },
    set contents(newContents) {
      contents = newContents
      isAddonMemory = false
      text = undefined
    },
    hash,
    get text() {
      return (text ??= decodeUtf8(contents))
    },
  }
}

/** @type {(nativeResult: NativeBuildResult, buffers: Buffer[]) => OutputFile[]} Omits files without contents. */
function createOutputFiles({ files }, buffers) {
  const outputFiles = []
  for (const { path, hash = '', bufferIndex } of files) {
    if (bufferIndex !== undefined) outputFiles.push(createOutputFile(path, hash, buffers[bufferIndex]))
  }
  return outputFiles
}

/**
 * Prints the log of a successful or failed build, followed by its `<stdout>` output or its summary.
 * @param {NativeBuildResult} nativeResult
 * @param {Buffer[]} buffers
 * @param {BuildOptions} options
 * @param {number} [startTime] Absent for the builds of a context, which print no summary.
 */
function printBuildOutput(nativeResult, buffers, options, startTime) {
  const { files } = nativeResult
  printLogIfEnabled('Build', nativeResult, options)
  if (files[0]?.path === STDOUT_PATH) {
    if (options.write !== false) process.stdout.write(createOutputFiles(nativeResult, buffers)[0].contents)
  } else if (ON_OUTPUT_FILES in options) {
    const onOutputFiles = /** @type {Function} */ (options[ON_OUTPUT_FILES])
    onOutputFiles(files)
  } else if (startTime && files.length && ['info', 'debug', 'verbose'].includes(options.logLevel ?? '')) {
    require('./log.js').printSummary(files, Date.now() - startTime, options)
  }
}

/** @type {(nativeResult: NativeBuildResult, buffers: Buffer[], options: BuildOptions) => BuildResult} */
function createBuildResult(nativeResult, buffers, options) {
  const { errors, warnings, metafile, mangleCache } = nativeResult
  const outputFiles = options.write === false ? createOutputFiles(nativeResult, buffers) : undefined
  return { errors, warnings, outputFiles, metafile, mangleCache }
}

/**
 * Prints the output of a build without plugins, and returns its result or throws its failure.
 * @param {Packet} packet
 * @param {BuildOptions} options
 * @param {number} startTime
 */
function finishBuild({ json, buffers }, options, startTime) {
  /** @type {NativeBuildResult} */
  const nativeResult = decodeLog(JSON.parse(json))
  printBuildOutput(nativeResult, buffers, options, startTime)
  if (nativeResult.errors.length) throw createFailure('Build', nativeResult)
  return createBuildResult(nativeResult, buffers, options)
}

/**
 * Prints the log of a transform, and returns its result or throws its failure.
 * @param {TransformPacket} packet
 * @param {LogOptions | undefined} options
 * @returns {TransformResult}
 */
function finishTransform({ code, map, legalComments, json }, options) {
  if (json === undefined) return { warnings: [], code, map, mangleCache: undefined, legalComments }
  /** @type {NativeResult} */
  const nativeResult = decodeLog(JSON.parse(json))
  printLogIfEnabled('Transform', nativeResult, options)
  if (nativeResult.errors.length) throw createFailure('Transform', nativeResult)
  return { warnings: nativeResult.warnings, code, map, mangleCache: nativeResult.mangleCache, legalComments }
}

module.exports = {
  ON_OUTPUT_FILES,
  createBuildResult,
  createFailure,
  createOutputFiles,
  decodeLog,
  decodeUtf8,
  finishBuild,
  finishTransform,
  printBuildOutput,
  printLogIfEnabled,
  reportSetupFailure,
  runValidation,
}
