// The hash function for cache keys.
'use strict'

const { createHash } = require('node:crypto')
const { types } = require('node:util')

/** @param {string | Uint8Array} contents */
const digestBytes = contents => createHash('sha256').update(contents).digest('hex').slice(0, 32)

/**
 * The digest of a JSON-like `value`, which may contain regular expressions.
 * @param {unknown} value
 */
const digestValue = value =>
  digestBytes(JSON.stringify(value, (_, item) => (types.isRegExp(item) ? String(item) : item)))

module.exports = { digestBytes, digestValue }
