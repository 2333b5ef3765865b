// Declares the options of `build` and `transform`, and encodes them for the addon. This side validates names and
// types; src/options validates values and combinations.
'use strict'

const { isContents, toJson, validateObject } = require('./validation.js')

/** @import { Contents } from './native.js' */
/** @import { Schema, TypeName } from './validation.js' */

/**
 * @typedef {object} OptionDeclaration
 * @property {string} name
 * @property {TypeName} type
 * @property {'build' | 'transform'} [only] The one function that accepts the option. By default, both do.
 * @property {'repeated' | 'none'} [flag] `repeated`: the command line takes `--name:item` for each item, instead of
 *   `--name=a,b`. `none`: the option has no flag. By default, `type` determines the syntax of the flag.
 * @property {boolean} [isWrapperOnly] The option is not sent to the addon.
 */

/**
 * Drives validation and the command-line flags. __test__/options.test.js checks that index.d.ts, the help text,
 * docs/options.md and the addon's schema agree with it.
 * @type {OptionDeclaration[]}
 */
const OPTIONS = [
  { name: 'absPaths', type: 'strings' },
  { name: 'charset', type: 'string' },
  { name: 'color', type: 'boolean', isWrapperOnly: true },
  { name: 'define', type: 'stringMap' },
  { name: 'drop', type: 'strings', flag: 'repeated' },
  { name: 'dropLabels', type: 'strings' },
  { name: 'format', type: 'string' },
  { name: 'globalName', type: 'string' },
  { name: 'globals', type: 'stringMap' },
  { name: 'helpers', type: 'string' },
  { name: 'ignoreAnnotations', type: 'boolean' },
  { name: 'jsx', type: 'string' },
  { name: 'jsxDev', type: 'boolean' },
  { name: 'jsxFactory', type: 'string' },
  { name: 'jsxFragment', type: 'string' },
  { name: 'jsxImportSource', type: 'string' },
  { name: 'jsxSideEffects', type: 'boolean' },
  { name: 'keepNames', type: 'boolean' },
  { name: 'legalComments', type: 'string' },
  { name: 'lineLimit', type: 'integer' },
  { name: 'logLevel', type: 'string' },
  { name: 'logLimit', type: 'integer', isWrapperOnly: true },
  { name: 'logOverride', type: 'stringMap' },
  { name: 'logStyle', type: 'string', isWrapperOnly: true },
  { name: 'mangleCache', type: 'mangleCache' },
  { name: 'mangleProps', type: 'regExp' },
  { name: 'mangleQuoted', type: 'boolean' },
  { name: 'minify', type: 'boolean' },
  { name: 'minifyIdentifiers', type: 'boolean' },
  { name: 'minifySyntax', type: 'boolean' },
  { name: 'minifyWhitespace', type: 'boolean' },
  { name: 'platform', type: 'string' },
  { name: 'pure', type: 'strings', flag: 'repeated' },
  { name: 'reserveProps', type: 'regExp' },
  { name: 'sourceRoot', type: 'string' },
  { name: 'sourcemap', type: 'booleanOrString' },
  { name: 'sourcesContent', type: 'boolean' },
  { name: 'supported', type: 'booleanMap' },
  { name: 'target', type: 'stringOrStrings' },
  { name: 'treeShaking', type: 'boolean' },
  { name: 'tsconfigRaw', type: 'json' },

  { name: 'absWorkingDir', type: 'string', only: 'build', flag: 'none' },
  { name: 'alias', type: 'stringMap', only: 'build' },
  { name: 'allowOverwrite', type: 'boolean', only: 'build' },
  { name: 'assetNames', type: 'string', only: 'build' },
  { name: 'banner', type: 'stringMap', only: 'build' },
  { name: 'bundle', type: 'boolean', only: 'build' },
  { name: 'chunkLoadTimeout', type: 'integer', only: 'build' },
  { name: 'chunkLoadingGlobal', type: 'string', only: 'build' },
  { name: 'chunkNames', type: 'string', only: 'build' },
  { name: 'conditions', type: 'strings', only: 'build' },
  { name: 'crossOrigin', type: 'string', only: 'build' },
  { name: 'dts', type: 'boolean', only: 'build' },
  { name: 'entryNames', type: 'string', only: 'build' },
  { name: 'entryPoints', type: 'entryPoints', only: 'build', flag: 'none' },
  { name: 'envPrefix', type: 'stringOrStrings', only: 'build', isWrapperOnly: true },
  { name: 'external', type: 'strings', only: 'build', flag: 'repeated' },
  { name: 'footer', type: 'stringMap', only: 'build' },
  { name: 'inject', type: 'strings', only: 'build', flag: 'repeated' },
  { name: 'loader', type: 'stringMap', only: 'build' },
  { name: 'mainFields', type: 'strings', only: 'build' },
  { name: 'manualChunks', type: 'stringsMap', only: 'build' },
  { name: 'metafile', type: 'boolean', only: 'build' },
  { name: 'minChunkSize', type: 'integer', only: 'build' },
  { name: 'mode', type: 'string', only: 'build', isWrapperOnly: true },
  { name: 'nodePaths', type: 'strings', only: 'build', flag: 'none' },
  { name: 'outExtension', type: 'stringMap', only: 'build' },
  { name: 'outbase', type: 'string', only: 'build' },
  { name: 'outdir', type: 'string', only: 'build' },
  { name: 'outfile', type: 'string', only: 'build' },
  { name: 'packages', type: 'string', only: 'build' },
  { name: 'plugins', type: 'array', only: 'build', flag: 'none', isWrapperOnly: true },
  { name: 'preserveModules', type: 'boolean', only: 'build' },
  { name: 'preserveSymlinks', type: 'boolean', only: 'build' },
  { name: 'publicDir', type: 'stringOrFalse', only: 'build' },
  { name: 'publicPath', type: 'string', only: 'build' },
  { name: 'resolveExtensions', type: 'strings', only: 'build' },
  { name: 'splitting', type: 'boolean', only: 'build' },
  { name: 'stdin', type: 'object', only: 'build', flag: 'none' },
  { name: 'tsconfig', type: 'string', only: 'build' },
  { name: 'write', type: 'boolean', only: 'build', flag: 'none' },

  { name: 'banner', type: 'string', only: 'transform' },
  { name: 'footer', type: 'string', only: 'transform' },
  { name: 'jest', type: 'booleanOrObject', only: 'transform' },
  { name: 'loader', type: 'string', only: 'transform' },
  { name: 'sourcefile', type: 'string', only: 'transform' },
]

/** @type {(mode: 'build' | 'transform') => Schema} */
function createSchema(mode) {
  const declarations = OPTIONS.filter(({ only = mode }) => only === mode)
  return Object.fromEntries(declarations.map(({ name, type }) => [name, type]))
}

const BUILD_OPTIONS = createSchema('build')
const TRANSFORM_OPTIONS = createSchema('transform')
const WRAPPER_ONLY_NAMES = OPTIONS.filter(option => option.isWrapperOnly).map(option => option.name)

/** @type {Schema} */
const STDIN_OPTIONS = { contents: 'contents', loader: 'string', resolveDir: 'string', sourcefile: 'string' }
/** @type {Schema} */
const INITIALIZE_OPTIONS = { wasmURL: 'any', wasmModule: 'any', worker: 'boolean' }

/** @param {string | undefined} logStyle */
function validateLogStyle(logStyle) {
  if (logStyle === undefined || logStyle === 'default' || logStyle === 'visualstudio') return
  throw new TypeError(`Invalid value for "logStyle": found "${logStyle}", expected "default" or "visualstudio"`)
}

/**
 * Serializes the options that the addon reads.
 * @param {Record<string, any>} values The result of `validateObject`. It is modified.
 */
function serializeOptions(values) {
  validateLogStyle(values.logStyle)
  for (const name of WRAPPER_ONLY_NAMES) values[name] = undefined
  return toJson(values)
}

/**
 * @param {unknown} options
 * @param {string} functionName For error messages.
 * @param {boolean} [isHot] Whether the session serves hot updates.
 * @returns {{ json: string, stdin?: Contents }}
 */
function encodeBuildOptions(options, functionName, isHot = false) {
  const values = validateObject(options, BUILD_OPTIONS, `in ${functionName}() call`)
  if (isHot) values.hot = true
  // The development server has no use for declarations.
  values.dts = values.dts && !isHot ? [process.execPath, `${__dirname}/../declarations/main.js`] : undefined
  if (!values.stdin) return { json: serializeOptions(values) }
  const { contents, ...stdin } = validateObject(values.stdin, STDIN_OPTIONS, 'in "stdin" object')
  return { json: serializeOptions({ ...values, stdin }), stdin: contents }
}

/**
 * Validates `input`, and encodes `options` as the equivalent build options, since the addon has one schema for both.
 * @param {unknown} input
 * @param {unknown} options
 * @param {string} functionName For error messages.
 */
function encodeTransformOptions(input, options, functionName) {
  if (!isContents(input)) throw new TypeError('The input to "transform" must be a string or a Uint8Array')
  const values = validateObject(options ?? {}, TRANSFORM_OPTIONS, `in ${functionName}() call`)
  values.stdin = { loader: values.loader, sourcefile: values.sourcefile }
  values.loader = values.sourcefile = undefined
  for (const name of ['banner', 'footer']) {
    values[name] &&= ['js', 'css'].map(outputKind => [outputKind, values[name]])
  }
  return serializeOptions(values)
}

/**
 * Rejects the options of esbuild's WebAssembly build. `initialize` has no other work, as there is no service to start.
 * @param {unknown} options
 */
function validateInitializeOptions(options) {
  const values = validateObject(options ?? {}, INITIALIZE_OPTIONS, 'in initialize() call')
  const enabledName = Object.keys(values).find(name => values[name])
  if (enabledName) throw new Error(`The "${enabledName}" option only works in the browser`)
}

module.exports = {
  BUILD_OPTIONS,
  OPTIONS,
  TRANSFORM_OPTIONS,
  encodeBuildOptions,
  encodeTransformOptions,
  validateInitializeOptions,
  validateLogStyle,
}
