// Reads the `.env` files of an app, and creates the `define` entries for `import.meta.env`.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { parseEnv } = require('node:util')

const { BUILD_OPTIONS } = require('../api/options.js')
const { isObject, validateObject } = require('../api/validation.js')

/** @import { BuildOptions } from '../../index.js' */
/** @typedef {Record<string, string | undefined>} Variables */

const DEFAULT_MODE = 'production'
const DEFAULT_PREFIXES = ['VITE_', 'PUBLIC_']
const ENV_KEY = 'import.meta.env'
const NODE_ENV_KEY = 'process.env.NODE_ENV'

/** Matches `\$`, `$NAME`, `${NAME}` and `${NAME:-operand}`, whose operand may contain one more level of braces. */
const REFERENCE_PATTERN = /\\\$|\$([A-Za-z_]\w*)|\$\{([A-Za-z_]\w*)(?:(:?)([-+])((?:[^{}]|\{[^{}]*\})*))?\}/g

/**
 * Returns the paths of the `.env` files. A later file overrides an earlier one.
 * @param {BuildOptions} options
 */
function listEnvFiles({ absWorkingDir = '', mode = DEFAULT_MODE }) {
  return ['.env', '.env.local', `.env.${mode}`, `.env.${mode}.local`].map(name => path.resolve(absWorkingDir, name))
}

/** @type {(filePath: string) => Variables} */
function readEnvFile(filePath) {
  // `.env` is also a common name for the directory of a Python environment.
  const stats = fs.statSync(filePath, { throwIfNoEntry: false })
  if (!stats?.isFile()) return {}
  const bytes = fs.readFileSync(filePath)
  if (bytes.includes(0)) throw new Error(`Cannot read file ${JSON.stringify(filePath)}: save it as UTF-8, not UTF-16`)
  return parseEnv(new TextDecoder().decode(bytes))
}

/**
 * Returns a function from a name to its value: that in `process.env`, or else that in `fileVariables` with its
 * references expanded.
 * @param {Variables} fileVariables
 */
function createVariableLookup(fileVariables) {
  /** @type {Map<string, string | undefined>} */
  const values = new Map(Object.entries(process.env))

  /** @type {(text: string) => string} */
  function expandReferences(text) {
    return text.replace(REFERENCE_PATTERN, (match, bareName, bracedName, colon, operator, operand) => {
      if (match === '\\$') return '$'
      const value = getValue(bareName ?? bracedName)
      const isSet = colon ? Boolean(value) : value !== undefined
      if (operator === '+') return isSet ? expandReferences(operand) : ''
      return operator === '-' && !isSet ? expandReferences(operand) : (value ?? '')
    })
  }

  /** @type {(name: string) => string | undefined} */
  function getValue(name) {
    if (!values.has(name) && Object.hasOwn(fileVariables, name)) {
      // A variable is unset while it is expanded, which ends a cycle of references.
      values.set(name, undefined)
      values.set(name, expandReferences(fileVariables[name] ?? ''))
    }
    return values.get(name)
  }
  return getValue
}

/** @type {(options: BuildOptions) => { mode: string, prefixes: string[] }} */
function validateEnvOptions({ absWorkingDir, envPrefix = DEFAULT_PREFIXES, mode = DEFAULT_MODE }) {
  validateObject({ absWorkingDir, envPrefix, mode }, BUILD_OPTIONS, 'in build options')
  const prefixes = [envPrefix].flat()
  if (prefixes.includes('')) throw new Error('"envPrefix" must not be empty, which would expose every variable')
  if (!/^[^/\\\0]+$/.test(mode) || mode === 'local') {
    throw new Error(`Invalid value for "mode": ${JSON.stringify(mode)} cannot name a ".env.[mode]" file`)
  }
  return { mode, prefixes }
}

/**
 * Returns the default `define` entries. No variable without one of the prefixes is in them.
 * @param {BuildOptions} options
 * @returns {Record<string, string>}
 */
function createEnvDefines(options) {
  const { mode, prefixes } = validateEnvOptions(options)
  const userDefines = isObject(options.define) ? options.define : {}
  const nodeEnv = userDefines[NODE_ENV_KEY]
  const isDevelopment = typeof nodeEnv === 'string' ? !nodeEnv.includes('production') : mode === 'development'
  /** @type {Record<string, string>} */
  const defines = { 'import.meta.hot': 'undefined' }
  if (!('process' in userDefines || 'process.env' in userDefines)) {
    defines[NODE_ENV_KEY] = JSON.stringify(isDevelopment ? 'development' : 'production')
  }
  if (ENV_KEY in userDefines) return defines

  /** @type {Variables} */
  const fileVariables = Object.assign({}, ...listEnvFiles(options).map(readEnvFile))
  const getValue = createVariableLookup(fileVariables)
  /** @type {Record<string, unknown>} */
  const env = {}
  for (const name of Object.keys({ ...fileVariables, ...process.env }).sort()) {
    if (prefixes.some(prefix => name.startsWith(prefix))) env[name] = getValue(name)
  }
  const baseUrl = options.publicPath ? String(options.publicPath).replace(/\/?$/, '/') : './'
  Object.assign(env, { BASE_URL: baseUrl, DEV: isDevelopment, MODE: mode, PROD: !isDevelopment, SSR: false })
  for (const [key, expression] of Object.entries(userDefines)) {
    if (key.startsWith(`${ENV_KEY}.`)) env[key.slice(ENV_KEY.length + 1)] = parseJsonOrUndefined(expression)
  }

  defines[ENV_KEY] = JSON.stringify(env)
  for (const [name, value] of Object.entries(env)) {
    if (value !== undefined && /^[A-Za-z_]\w*$/.test(name)) defines[`${ENV_KEY}.${name}`] = JSON.stringify(value)
  }
  return defines
}

/** @type {(text: string) => unknown} */
function parseJsonOrUndefined(text) {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

module.exports = { createEnvDefines, listEnvFiles }
