// Validates the property names and value types of objects from the caller, and encodes the values for the addon.
'use strict'

// Jest runs tests in another realm, where `instanceof` fails.
const { isRegExp, isUint8Array } = require('node:util').types

/** @typedef {(value: any, name: string) => unknown} Validator Returns the encoded `value`, or throws a `TypeError`. */
/** @typedef {keyof typeof VALIDATORS} TypeName */
/** @typedef {Record<string, TypeName>} Schema The type of each allowed property. */

/**
 * @param {unknown} value
 * @returns {value is Record<string, any>}
 */
function isObject(value) {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** @type {(value: unknown) => value is string} */
const isString = value => typeof value === 'string'

/** @type {(value: unknown) => boolean} */
const isBoolean = value => typeof value === 'boolean'

/** @type {(value: unknown) => boolean} Spreads `value` because `every` skips the empty slots of a sparse array. */
const isStringArray = value => Array.isArray(value) && [...value].every(isString)

/** @type {(value: unknown) => boolean} */
const isContents = value => isString(value) || isUint8Array(value)

/**
 * @param {string} expected Describes the valid values in the error message.
 * @param {(value: any) => boolean} isValid
 * @param {Validator} [encode] Applied to a valid value.
 * @returns {Validator}
 */
function createValidator(expected, isValid, encode) {
  return (value, name) => {
    if (!isValid(value)) throw new TypeError(`${JSON.stringify(name)} must be ${expected}`)
    return encode ? encode(value, name) : value
  }
}

/**
 * Creates a validator for an object that is used as a map. The encoding is an array of entries, which preserves order.
 * @param {string} expected Describes the valid property values in the error message.
 * @param {(value: unknown) => boolean} isValid
 * @returns {(object: unknown, name: string) => any}
 */
function createMapValidator(expected, isValid) {
  return createValidator('an object', isObject, (object, name) => {
    const entries = Object.entries(object)
    for (const [key, value] of entries) {
      if (isValid(value)) continue
      const subject = `${name} ${JSON.stringify(key)}`
      throw new TypeError(`Expected value for ${subject} to be ${expected}, got ${typeof value} instead`)
    }
    return entries
  })
}

const validateStringMap = createMapValidator('a string', isString)
const validateMangledNames = createMapValidator('a string or false', value => isString(value) || value === false)
const validateUint32Range = createValidator(`from 0 to ${2 ** 32 - 1}`, value => value >>> 0 === value)
const validateJson = createValidator(
  'a string or an object',
  value => isString(value) || isObject(value),
  value => (isString(value) ? value || undefined : JSON.stringify(value)),
)

/** @type {Validator} Encodes `false` as `null`. */
function validateMangleCache(cache, name) {
  /** @type {[string, string | false][]} */
  const entries = validateMangledNames(cache, name)
  return entries.map(([originalName, mangledName]) => [originalName, mangledName || null])
}

const VALIDATORS = {
  any: /** @type {Validator} */ (value => value),
  array: createValidator('an array', Array.isArray),
  boolean: createValidator('a boolean', isBoolean),
  booleanMap: createMapValidator('a boolean', isBoolean),
  booleanOrObject: createValidator(
    'a boolean or an object',
    value => isObject(value) || isBoolean(value),
    value => (value === true ? {} : value || undefined),
  ),
  booleanOrString: createValidator(
    'a string or a boolean',
    value => isString(value) || isBoolean(value),
    value => value || false,
  ),
  contents: createValidator('a string or a Uint8Array', isContents),
  entryPoints: createValidator(
    'an array or an object',
    value => isObject(value) || Array.isArray(value),
    encodeEntryPoints,
  ),
  function: createValidator('a function', value => typeof value === 'function'),
  integer: createValidator('an integer', Number.isInteger, validateUint32Range),
  json: validateJson,
  jsonOrNull: /** @type {Validator} */ ((value, name) => (value === null ? undefined : validateJson(value, name))),
  mangleCache: validateMangleCache,
  number: createValidator('a number', value => typeof value === 'number'),
  object: createValidator('an object', isObject),
  objectOrNull: createValidator('an object or null', value => value === null || isObject(value)),
  regExp: createValidator('a RegExp object', isRegExp, value => [value.source, value.flags]),
  // As in esbuild, an empty string is equivalent to `undefined`.
  string: createValidator('a string', isString, value => value || undefined),
  stringMap: validateStringMap,
  stringOrFalse: createValidator(
    'a string or false',
    value => isString(value) || value === false,
    value => value || undefined,
  ),
  stringOrStrings: createValidator(
    'a string or an array of strings',
    value => isString(value) || isStringArray(value),
    value => [value].flat().filter(Boolean),
  ),
  strings: createValidator('an array of strings', isStringArray),
  stringsMap: createMapValidator('an array of strings', isStringArray),
}

/**
 * Returns the encoded values of the properties of `object` that are not `undefined`.
 * @param {any} object
 * @param {Schema} schema
 * @param {string} errorContext Identifies `object` in an error message, such as "in build() call".
 * @returns {Record<string, any>}
 */
function validateObject(object, schema, errorContext) {
  if (!isObject(object)) throw new TypeError(`Expected an object ${errorContext}`)
  /** @type {Record<string, unknown>} */
  const values = {}
  for (const name in object) {
    if (!Object.hasOwn(schema, name)) throw new TypeError(`Invalid option ${errorContext}: ${JSON.stringify(name)}`)
    const value = object[name]
    if (value !== undefined) values[name] = VALIDATORS[schema[name]](value, name)
  }
  return values
}

/**
 * @param {unknown[] | Record<string, unknown>} entryPoints
 * @returns {[inputPath: string, outputName: string | null][]}
 */
function encodeEntryPoints(entryPoints) {
  if (!Array.isArray(entryPoints)) {
    /** @type {[string, string][]} */
    const entries = validateStringMap(entryPoints, 'entry point')
    return entries.map(([outputName, inputPath]) => [inputPath, outputName || null])
  }
  return Array.from(entryPoints, (entry, index) => {
    if (isString(entry)) return [entry, null]
    const subject = `entry point at index ${index}`
    if (!isObject(entry)) {
      throw new TypeError(`Expected value for ${subject} to be a string, got ${typeof entry} instead`)
    }
    const values = validateObject(entry, { in: 'string', out: 'string' }, `in ${subject}`)
    const missingName = ['in', 'out'].find(name => !(name in values))
    if (missingName) throw new TypeError(`Missing property "${missingName}" for ${subject}`)
    return [values.in ?? '', values.out ?? null]
  })
}

/**
 * Serializes `value` for the addon. serde_json rejects a lone surrogate, so each becomes U+FFFD, as in Node-API.
 * @param {unknown} value
 */
function toJson(value) {
  const json = JSON.stringify(value)
  if (!json.includes('\\ud')) return json
  return JSON.stringify(value, (_, item) => (isString(item) ? item.toWellFormed() : item))
}

module.exports = { isContents, isObject, toJson, validateObject }
