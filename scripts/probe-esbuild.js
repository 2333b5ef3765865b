// Finds the engine versions for which esbuild keeps a feature, by running it on a sample of that feature.
'use strict'
const esbuild = require('esbuild')

/**
 * For each name in esbuild's `supported`: a source, with options, whose output depends on that feature.
 * @type {Record<string, [source: string, options?: import('esbuild').TransformOptions]>}
 */
const SAMPLES = {
  'arbitrary-module-namespace-names': ['export { a as "b c" } from "a"'],
  'array-spread': ['x = [...a]'],
  arrow: ['x = () => a'],
  'async-await': ['async function f() {}'],
  'async-generator': ['async function* f() {}'],
  bigint: ['x = 1n'],
  class: ['class A {}'],
  'class-field': ['class A { a }'],
  'class-private-accessor': ['class A { get #a() {} }'],
  'class-private-brand-check': ['class A { #a; b() { return #a in x } }'],
  'class-private-field': ['class A { #a }'],
  'class-private-method': ['class A { #a() {} }'],
  'class-private-static-accessor': ['class A { static get #a() {} }'],
  'class-private-static-field': ['class A { static #a }'],
  'class-private-static-method': ['class A { static #a() {} }'],
  'class-static-blocks': ['class A { static { a() } }'],
  'class-static-field': ['class A { static a }'],
  'const-and-let': ['let a'],
  decorators: ['@a class A {}'],
  'default-argument': ['function f(a = 1) {}'],
  destructuring: ['var [a] = b'],
  'dynamic-import': ['import("a")'],
  'exponent-operator': ['x = a ** b'],
  'export-star-as': ['export * as a from "a"'],
  'for-await': ['async function f() { for await (a of b); }'],
  'for-of': ['for (a of b);'],
  'from-base64': ['a', { loader: 'binary' }],
  'function-name-configurable': ['function f() {}', { keepNames: true }],
  'function-or-class-property-access': ['x(function () {}.a = b)'],
  generator: ['function* f() {}'],
  'import-assertions': ['import "a" assert { type: "json" }'],
  'import-attributes': ['import "a" with { type: "json" }'],
  'import-meta': ['x = import.meta'],
  'logical-assignment': ['a ||= b'],
  'nested-rest-binding': ['var [...[a]] = b'],
  'new-target': ['function f() { return new.target }'],
  'nullish-coalescing': ['x = a ?? b'],
  'object-accessors': ['x = { get a() {} }'],
  'object-extensions': ['x = { a }'],
  'object-rest-spread': ['x = { ...a }'],
  'optional-catch-binding': ['try { a() } catch {}'],
  'optional-chain': ['a?.b'],
  'regexp-dot-all-flag': ['x = /a/s'],
  'regexp-lookbehind-assertions': ['x = /(?<=a)/'],
  'regexp-match-indices': ['x = /a/d'],
  'regexp-named-capture-groups': ['x = /(?<a>b)/'],
  'regexp-set-notation': ['x = /a/v'],
  'regexp-sticky-and-unicode-flags': ['x = /a/y'],
  'regexp-unicode-property-escapes': ['x = /\\p{L}/u'],
  'rest-argument': ['function f(...a) {}'],
  'template-literal': ['x = `a${b}`'],
  'top-level-await': ['await a'],
  'typeof-exotic-object-is-object': ['x = typeof a === "undefined"', { minifySyntax: true }],
  'unicode-escapes': ['x = "\\u{10000}"'],
  using: ['{ using a = b }'],
}

const ALL_SUPPORTED = Object.fromEntries(Object.keys(SAMPLES).map(feature => [feature, true]))

/**
 * The output for the sample of `feature`, or `undefined` if esbuild rejects it.
 * @param {string} feature @param {import('esbuild').TransformOptions} options
 */
async function transformSample(feature, options) {
  const [source, sampleOptions] = SAMPLES[feature]
  try {
    return (await esbuild.transform(source, { ...sampleOptions, ...options, logLevel: 'silent' })).code
  } catch (error) {
    if (/** @type {import('esbuild').TransformFailure} */ (error).errors) return undefined
    throw error
  }
}

/**
 * Returns a function that tells whether esbuild keeps `feature` for a target, or `undefined` if no sample shows that.
 * @param {string} feature
 * @returns {Promise<((target: string) => Promise<boolean>) | undefined>}
 */
async function createProbe(feature) {
  if (!SAMPLES[feature]) return undefined
  const keptOutput = await transformSample(feature, { supported: ALL_SUPPORTED })
  const loweredOutput = await transformSample(feature, { supported: { ...ALL_SUPPORTED, [feature]: false } })
  if (keptOutput === loweredOutput) throw new Error(`The sample of "${feature}" does not depend on that feature`)
  // With every other feature forced on, the target decides this one alone.
  const supported = { ...ALL_SUPPORTED }
  delete supported[feature]
  return async target => (await transformSample(feature, { target, supported })) === keptOutput
}

module.exports = { createProbe, esbuildVersion: esbuild.version }
