// Named lists of options, for `variants` in case.json.
'use strict'

const { crc32 } = require('node:zlib')
const { createRandom } = require('../index.js')

const FEATURES = `array-spread arrow async-await async-generator bigint class class-field class-private-accessor
  class-private-brand-check class-private-field class-private-method class-private-static-field class-static-blocks
  class-static-field const-and-let default-argument destructuring exponent-operator for-await for-of generator
  logical-assignment nested-rest-binding new-target nullish-coalescing object-accessors object-extensions
  object-rest-spread optional-chain rest-argument template-literal`.split(/\s+/)

const createTargetVariants = (...targets) => targets.map(target => ({ target }))

/** Each function takes the name of the case, and returns a list of option objects. */
const VARIANT_SETS = {
  formats: () => ['esm', 'cjs', 'iife', 'umd'].flatMap(format => [false, true].map(minify => ({ format, minify }))),

  'formats-and-splitting': () => [
    { format: 'esm' },
    { format: 'esm', splitting: true, minify: true },
    { format: 'cjs' },
    { format: 'cjs', splitting: true, minify: true },
    { format: 'iife', minify: true },
    { format: 'umd' },
  ],

  editions: () => createTargetVariants('es5', 'es2015', 'es2017', 'es2021'),

  // Each of these engines implements only part of an edition.
  engines: () => createTargetVariants('chrome49', 'edge14', 'firefox45', 'node6', 'safari10', 'safari14'),

  'each-feature-disabled': () => FEATURES.map(feature => ({ supported: { [feature]: false } })),

  'random-features-disabled': caseName => {
    const { nextBoolean } = createRandom(crc32(caseName))
    return Array.from({ length: 8 }, () => ({
      supported: Object.fromEntries(FEATURES.map(feature => [feature, nextBoolean(0.7)])),
    }))
  },
}

module.exports = { VARIANT_SETS }
