// Reads and validates case.json.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { VARIANT_SETS } = require('./variants.js')

const KEYS = [
  // A sentence that states the expected behaviour.
  'about',
  // Options for `build`, or for `transform`. A build writes to the directory `out`. `mangleProps` is a string.
  'options',
  // A list of option objects, each merged into `options` for one more run, and of names from variants.js.
  'variants',
  // The file to pass to `transform` instead of building. The output runs under `traceScript`.
  'transform',
  // The output file to run in Node, relative to `out`.
  'run',
  // "duktape" runs that file in an ES5 engine instead, and lets the case import the repository's core-js.
  'engine',
  // The expected standard output.
  'stdout',
  // "node" or "tsc": the expected standard output is that of the sources, or of the files that tsc emits for them.
  'reference',
  // Lists of partial messages, as `toMatchObject` takes them. By default no error, and any warning, is accepted.
  'errors',
  'warnings',
  // Lists of strings that the output files must, or must not, contain.
  'outputContains',
  'outputOmits',
  // `false` for a case without a snapshot, whose output is mostly third-party code.
  'snapshot',
]

/** Returns the parsed case.json of `directory`, with the names in `variants` expanded to option objects. */
function readCaseConfig(directory) {
  const config = JSON.parse(fs.readFileSync(path.join(directory, 'case.json'), 'utf8'))
  for (const key of Object.keys(config)) {
    if (!KEYS.includes(key)) throw new Error(`Unknown key "${key}" in case.json`)
  }
  if (![undefined, 'node', 'tsc'].includes(config.reference)) {
    throw new Error(`"reference" in case.json must be "node" or "tsc", not "${config.reference}"`)
  }
  if (![undefined, 'duktape'].includes(config.engine)) {
    throw new Error(`"engine" in case.json must be "duktape", not "${config.engine}"`)
  }
  if (config.run && config.stdout === undefined && !config.reference) {
    throw new Error('"run" in case.json requires "stdout" or "reference"')
  }

  function expandVariant(variant) {
    if (typeof variant !== 'string') return variant
    if (!VARIANT_SETS[variant]) throw new Error(`Unknown variant set "${variant}" in case.json`)
    return VARIANT_SETS[variant](path.basename(directory))
  }
  const options = { ...config.options }
  if (options.mangleProps) options.mangleProps = new RegExp(options.mangleProps)
  return { ...config, options, variants: (config.variants ?? [{}]).flatMap(expandVariant) }
}

module.exports = { readCaseConfig }
