// Creates and formats the messages that originate in JavaScript: plugin results, exceptions and the arguments of
// `formatMessages`. Also wraps the addon's other formatter, `analyzeMetafile`.
'use strict'

const { readFileSync } = require('node:fs')
const { dirname } = require('node:path')
const { fileURLToPath } = require('node:url')
const { inspect } = require('node:util')
const binding = require('./binding.js')
const { validateLogStyle } = require('./options.js')
const { toJson, validateObject } = require('./validation.js')

/** @import { Location, LogLevel, Message, Note } from '../../index.js' */
/** @import { Schema } from './validation.js' */

/** @type {Schema} */
const LOCATION_SCHEMA = {
  file: 'string',
  namespace: 'string',
  line: 'number',
  column: 'number',
  length: 'number',
  lineText: 'string',
  suggestion: 'string',
}
/** @type {Schema} */
const NOTE_SCHEMA = { text: 'string', location: 'objectOrNull' }
/** @type {Schema} */
const MESSAGE_SCHEMA = { ...NOTE_SCHEMA, id: 'string', pluginName: 'string', notes: 'array', detail: 'any' }
/** @type {Schema} */
const FORMAT_OPTIONS = { kind: 'string', color: 'boolean', terminalWidth: 'integer', logStyle: 'string' }
/** @type {Schema} */
const ANALYZE_OPTIONS = { color: 'boolean', verbose: 'boolean' }

const LIB_DIRECTORY = dirname(__dirname)
/** Captures the path or URL, the line and the column of a frame in a V8 stack trace. */
const STACK_FRAME_PATTERN = /^ {4}at (?:async )?(?:[^(\n]* \()?(.+):(\d+):(\d+)\)?$/gm

/**
 * Compilers that plugins wrap report positions such as column -1. Rejecting those would hide the message.
 * @param {number | undefined} value
 */
const clampPosition = value => Math.max(0, (value ?? 0) | 0)

/**
 * @param {unknown} location
 * @param {string} errorContext
 * @returns {Location | null}
 */
function normalizeLocation(location, errorContext) {
  if (!location) return null
  const values = validateObject(location, LOCATION_SCHEMA, errorContext)
  const { file = '', namespace = '', lineText = '', suggestion = '' } = values
  const [line, column, length] = [values.line, values.column, values.length].map(clampPosition)
  return { file, namespace, line, column, length, lineText, suggestion }
}

/** @type {(note: unknown, errorContext: string) => Note} */
function normalizeNote(note, errorContext) {
  const { text = '', location } = validateObject(note, NOTE_SCHEMA, errorContext)
  return { text, location: normalizeLocation(location, errorContext) }
}

/**
 * Validates partial messages, and fills in the defaults of their missing properties.
 * @param {unknown[]} messages
 * @param {string} arrayName Identifies `messages` in an error message.
 * @param {string} defaultPluginName
 * @returns {Message[]}
 */
function normalizeMessages(messages, arrayName, defaultPluginName) {
  return Array.from(messages, (message, index) => {
    const errorContext = `in element ${index} of "${arrayName}"`
    const values = validateObject(message, MESSAGE_SCHEMA, errorContext)
    const { id = '', pluginName = defaultPluginName, text = '', detail } = values
    const location = normalizeLocation(values.location, errorContext)
    const notes = (values.notes ?? []).map((/** @type {unknown} */ note) => normalizeNote(note, errorContext))
    return { id, pluginName, text, location, notes, detail }
  })
}

/**
 * Returns the location of the innermost frame of `stack` that belongs to neither rbundle nor Node.
 * @param {unknown} stack
 * @returns {Location | null}
 */
function findUserFrame(stack) {
  if (typeof stack !== 'string') return null
  for (const [, pathOrUrl, line, column] of stack.matchAll(STACK_FRAME_PATTERN)) {
    if (pathOrUrl.startsWith(LIB_DIRECTORY) || pathOrUrl === require.resolve('../../index.js')) continue
    try {
      const file = pathOrUrl.startsWith('file:') ? fileURLToPath(pathOrUrl) : pathOrUrl
      const lineText = readFileSync(file, 'utf8').split(/\r\n|[\r\n\u2028\u2029]/)[Number(line) - 1] ?? ''
      const byteColumn = Buffer.byteLength(lineText.slice(0, Number(column) - 1))
      return { file, namespace: 'file', line: Number(line), column: byteColumn, length: 0, lineText, suggestion: '' }
    } catch {
      // The frame has no source file, as with `node:` modules and `eval`.
    }
  }
  return null
}

/**
 * @param {any} thrown
 * @param {string} pluginName
 * @param {{ text: string, callSite: Error }} [note] A note at the location where `callSite` was created. If `thrown`
 *   has no location, the message takes this location instead of the note.
 * @returns {Message}
 */
function createMessageFromThrown(thrown, pluginName, note) {
  const reason = thrown?.message || thrown
  const text = typeof reason === 'string' ? reason : inspect(reason)
  const throwLocation = pluginName ? findUserFrame(thrown?.stack) : null
  const noteLocation = findUserFrame(note?.callSite.stack)
  const notes = note && throwLocation ? [{ text: note.text, location: noteLocation }] : []
  return { id: '', pluginName, text, location: throwLocation ?? noteLocation, notes, detail: thrown }
}

/**
 * Formats complete messages for a terminal.
 * @param {Message[]} messages
 * @param {{ kind: LogLevel, color?: boolean, terminalWidth?: number, logStyle?: string }} options
 * @returns {string[]}
 */
function renderMessages(messages, { logStyle, ...options }) {
  /** @type {Map<string, number>} Many messages may quote one long line, so each distinct line is sent once. */
  const lineIndices = new Map()
  /** @param {Note} note */
  function encodeNote({ text, location }) {
    if (!location) return { text, location }
    const lineIndex = lineIndices.getOrInsert(location.lineText, lineIndices.size)
    return { text, location: { ...location, lineText: String(lineIndex) } }
  }
  const encodedMessages = messages.map(message => {
    const { id, pluginName, notes } = message
    return { id, pluginName, ...encodeNote(message), notes: notes.map(encodeNote) }
  })
  const lineTexts = Array.from(lineIndices.keys(), lineText => {
    const [firstLine, ...followingLines] = lineText.split('\n')
    return [firstLine, followingLines.join('\n')]
  })
  const formatOptions = { ...options, lineTexts, oneLine: logStyle === 'visualstudio' }
  return JSON.parse(binding.formatMessages(toJson(encodedMessages), toJson(formatOptions)))
}

/** @type {typeof import('../../index.js').formatMessagesSync} */
function formatMessages(messages, options) {
  if (!options) throw new TypeError('Missing second argument in formatMessages() call')
  const { kind, ...style } = validateObject(options, FORMAT_OPTIONS, 'in formatMessages() call')
  if (kind === undefined) throw new TypeError('Missing "kind" in formatMessages() call')
  if (kind !== 'error' && kind !== 'warning') {
    throw new TypeError('Expected "kind" to be "error" or "warning" in formatMessages() call')
  }
  validateLogStyle(style.logStyle)
  return renderMessages(normalizeMessages(messages, 'messages', ''), { kind, ...style })
}

/** @type {typeof import('../../index.js').analyzeMetafileSync} */
function analyzeMetafile(metafile, options) {
  const { color = false, verbose = false } = validateObject(options ?? {}, ANALYZE_OPTIONS, 'in analyzeMetafile() call')
  return binding.analyzeMetafile(typeof metafile === 'string' ? metafile : toJson(metafile), verbose, color)
}

module.exports = { analyzeMetafile, createMessageFromThrown, formatMessages, normalizeMessages, renderMessages }
