// The public API. A build or transform without plugins needs only the modules required here; the others load lazily.
'use strict'

const binding = require('./lib/api/binding.js')
const { encodeBuildOptions, encodeTransformOptions, validateInitializeOptions } = require('./lib/api/options.js')
const { applyAppDefaults, applySyncAppDefaults } = require('./lib/app/index.js')
const { finishBuild, finishTransform, runValidation } = require('./lib/api/results.js')

/** @import { BuildOptions, TransformOptions } from './index.js' */
/** @import { StartServer } from './lib/api/context.js' */
/** @typedef {typeof import('./index.js')} Api */

const loadMessagesModule = () => require('./lib/api/messages.js')

/** @type {typeof import('./lib/api/context.js') | undefined} */
let contextModule
const loadContextModule = () => (contextModule ??= require('./lib/api/context.js'))

/**
 * The result is passed to a context, so that lib/api does not depend on the servers.
 * @param {BuildOptions} userOptions Without the app defaults, which differ in development.
 * @returns {StartServer}
 */
function createServerStarter(userOptions) {
  return async (session, serveOptions, runBuild) => {
    if (serveOptions?.hot !== true) return require('./lib/serve/server.js').startServer(session, serveOptions, runBuild)
    const options = { ...userOptions, absWorkingDir: session.native.getWorkingDirectory() }
    return require('./lib/dev/server.js').DevServer.start(options, serveOptions, module.exports)
  }
}

/** @param {BuildOptions} options */
const hasPlugins = options => options?.plugins !== undefined && options.plugins?.length !== 0

/** @param {BuildOptions} userOptions */
async function build(userOptions) {
  const options = runValidation('Build', userOptions, () => applyAppDefaults(userOptions))
  if (hasPlugins(options)) return loadContextModule().buildWithPlugins(options, module.exports)
  const { json, stdin } = runValidation('Build', options, () => encodeBuildOptions(options, 'build'))
  const startTime = Date.now()
  return finishBuild(await binding.build(json, stdin), options, startTime)
}

/** @param {BuildOptions} userOptions */
function buildSync(userOptions) {
  const options = runValidation('Build', userOptions, () => applySyncAppDefaults(userOptions))
  const { json, stdin } = runValidation('Build', options, () => {
    const encoded = encodeBuildOptions(options, 'buildSync')
    if (hasPlugins(options)) throw new Error('Cannot use plugins in synchronous API calls')
    return encoded
  })
  const startTime = Date.now()
  return finishBuild(binding.buildSync(json, stdin), options, startTime)
}

/**
 * @param {string | Uint8Array} input
 * @param {TransformOptions} [options]
 */
async function transform(input, options) {
  const json = runValidation('Transform', options, () => encodeTransformOptions(input, options, 'transform'))
  return finishTransform(await binding.transform(json, input), options)
}

/**
 * @param {string | Uint8Array} input
 * @param {TransformOptions} [options]
 */
function transformSync(input, options) {
  const json = runValidation('Transform', options, () => encodeTransformOptions(input, options, 'transformSync'))
  return finishTransform(binding.transformSync(json, input), options)
}

/** @param {BuildOptions} userOptions */
async function context(userOptions) {
  const options = runValidation('Context', userOptions, () => applyAppDefaults(userOptions))
  return loadContextModule().createContext(options, module.exports, createServerStarter({ ...userOptions }))
}

/** @type {Api['formatMessagesSync']} */
const formatMessagesSync = (messages, options) => loadMessagesModule().formatMessages(messages, options)

/** @type {Api['formatMessages']} */
const formatMessages = async (messages, options) => formatMessagesSync(messages, options)

/** @type {Api['analyzeMetafileSync']} */
const analyzeMetafileSync = (metafile, options) => loadMessagesModule().analyzeMetafile(metafile, options)

/** @type {Api['analyzeMetafile']} */
const analyzeMetafile = async (metafile, options) => analyzeMetafileSync(metafile, options)

/** @type {<T>(config: T) => T} */
const defineConfig = config => config

/** @type {Api['initialize']} */
const initialize = async options => validateInitializeOptions(options)

/** @type {Api['stop']} */
const stop = async () => contextModule?.disposeAllContexts()

// One assignment for each export, so that Node's CommonJS lexer supports `import { build } from 'rbundle'`.
Object.defineProperty(exports, '__esModule', { value: true })
exports.analyzeMetafile = analyzeMetafile
exports.analyzeMetafileSync = analyzeMetafileSync
exports.build = build
exports.buildSync = buildSync
exports.context = context
exports.default = exports
exports.defineConfig = defineConfig
exports.formatMessages = formatMessages
exports.formatMessagesSync = formatMessagesSync
exports.initialize = initialize
exports.stop = stop
exports.transform = transform
exports.transformSync = transformSync
exports.version = binding.VERSION
