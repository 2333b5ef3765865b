// Runs plugin callbacks on the addon's requests, and validates their results.
//
// Invariant: every request gets exactly one response, whatever a callback does. If no callback returns a promise, the
// response is sent synchronously, so that worker threads resume while the rest of the batch is processed.
'use strict'

const { HandleTable } = require('./handle-table.js')
const { createMessageFromThrown, normalizeMessages } = require('./messages.js')
const { decodeUtf8 } = require('./results.js')
const { isObject, toJson, validateObject } = require('./validation.js')

/** @import { BuildResult, Message } from '../../index.js' */
/** @import { Attributes, Contents, Log, NativeSession } from './native.js' */
/** @import { LoadRequest, ResolveRequest, TransformRequest } from './native.js' */
/** @import { Hook, Hooks } from './plugins.js' */
/** @import { Schema } from './validation.js' */

/** @typedef {Record<string, any>} HookResult The validated return value of one callback. */
/** @typedef {Record<string, any>} Response The merged results for one request: `Response` in src/node/plugins.rs. */

/** @type {Schema} */
const MESSAGES_RESULT = { errors: 'array', warnings: 'array' }
/** @type {Schema} */
const COMMON_RESULT = { ...MESSAGES_RESULT, pluginName: 'string', watchFiles: 'strings', watchDirs: 'strings' }
/** @type {Schema} */
const RESOLVE_RESULT = {
  ...COMMON_RESULT,
  path: 'string',
  external: 'boolean',
  sideEffects: 'boolean',
  namespace: 'string',
  suffix: 'string',
  pluginData: 'any',
}
/** @type {Schema} */
const LOAD_RESULT = {
  ...COMMON_RESULT,
  contents: 'contents',
  loader: 'string',
  resolveDir: 'string',
  pluginData: 'any',
}
/** @type {Schema} */
const TRANSFORM_RESULT = { ...COMMON_RESULT, contents: 'contents', loader: 'string', map: 'jsonOrNull' }

/**
 * @param {Hook} hook
 * @param {unknown} returnValue
 * @param {Schema} schema
 * @returns {HookResult | undefined}
 */
function validateHookResult({ kind, pluginName, errorContext }, returnValue, schema) {
  if (returnValue === undefined || returnValue === null) return undefined
  if (!isObject(returnValue)) {
    throw new TypeError(`Expected ${kind}() callback in plugin ${JSON.stringify(pluginName)} to return an object`)
  }
  const result = validateObject(returnValue, schema, errorContext)
  const reportedName = result.pluginName ?? pluginName
  result.errors &&= normalizeMessages(result.errors, 'errors', reportedName)
  result.warnings &&= normalizeMessages(result.warnings, 'warnings', reportedName)
  return result
}

/**
 * Calls the callback of `hook`. An exception or a rejection becomes a result with one error.
 * @param {Hook} hook
 * @param {unknown} argument
 * @param {Schema} resultSchema
 * @returns {HookResult | undefined | Promise<HookResult | undefined>}
 */
function callHook(hook, argument, resultSchema) {
  const { callback } = hook
  try {
    /** @type {any} */
    const returnValue = callback(argument)
    if (typeof returnValue?.then !== 'function') return validateHookResult(hook, returnValue, resultSchema)
    return Promise.resolve(returnValue)
      .then(value => validateHookResult(hook, value, resultSchema))
      .catch(thrown => createErrorResult(hook, thrown))
  } catch (thrown) {
    return createErrorResult(hook, thrown)
  }
}

/** @type {(hook: Hook, thrown: unknown) => HookResult} */
function createErrorResult({ kind, pluginName, callSite }, thrown) {
  const text = `This error came from the "${kind}" callback registered here:`
  return { errors: [createMessageFromThrown(thrown, pluginName, { text, callSite })] }
}

/**
 * Appends the messages and watched paths of `result` to those of `response`.
 * @param {Response} response
 * @param {HookResult} result
 */
function mergeResult(response, result) {
  for (const name of ['errors', 'warnings', 'watchFiles', 'watchDirs']) {
    if (result[name]?.length) response[name] = (response[name] ?? []).concat(result[name])
  }
}

/** @param {Attributes} attributes */
const toAttributesObject = attributes => (attributes.length ? Object.fromEntries(attributes) : {})

class CallbackRunner {
  handles = new HandleTable()
  #hooks
  #native

  /**
   * @param {Hooks} hooks
   * @param {NativeSession} native
   */
  constructor(hooks, native) {
    this.#hooks = hooks
    this.#native = native
  }

  /**
   * Calls `hooks` in order until one reports an error or `applyResult` returns true, and then sends the response.
   * @param {number} requestId
   * @param {Hook[]} hooks
   * @param {Schema} resultSchema
   * @param {() => object} createArgument Called for each hook, since a callback may modify its argument.
   * @param {(result: HookResult, response: Response) => boolean} applyResult
   */
  async #runHooks(requestId, hooks, resultSchema, createArgument, applyResult) {
    /** @type {Response | undefined} */
    let response
    for (const hook of hooks) {
      const resultOrPromise = callHook(hook, createArgument(), resultSchema)
      const result = resultOrPromise instanceof Promise ? await resultOrPromise : resultOrPromise
      if (!result) continue
      response ??= {}
      response.pluginName = result.pluginName ?? hook.pluginName
      mergeResult(response, result)
      if (response.errors || applyResult(result, response)) break
    }
    this.#sendResponse(requestId, response)
  }

  /** @type {(requestId: number, response: Response | undefined) => void} */
  #sendResponse(requestId, response) {
    if (!response) return this.#native.sendResponse(requestId)
    /** @type {Contents | undefined} */
    const contents = response.contents
    /** @param {Message} message */
    const encodeMessage = message => ({ ...message, detail: this.handles.add(message.detail) })
    response.contents = undefined
    response.errors &&= response.errors.map(encodeMessage)
    response.warnings &&= response.warnings.map(encodeMessage)
    this.#native.sendResponse(requestId, toJson(response), contents)
  }

  /** @type {(requestId: number, request: ResolveRequest) => void} */
  runOnResolve(requestId, [hookIds, path, importer, namespace, resolveDir, kind, handle, attributes]) {
    const hooks = hookIds.map(hookId => this.#hooks.onResolve[hookId])
    const pluginData = this.handles.get(handle)
    const createArgument = () => ({
      path,
      importer,
      namespace,
      resolveDir,
      kind,
      pluginData,
      with: toAttributesObject(attributes),
    })
    this.#runHooks(requestId, hooks, RESOLVE_RESULT, createArgument, (result, response) => {
      if (!result.path && !result.external) {
        const unusedName = ['namespace', 'suffix', 'pluginData'].find(name => result[name] !== undefined)
        if (unusedName) {
          const text = `Returning "${unusedName}" doesn't do anything when "path" is empty`
          mergeResult(response, { warnings: [{ text, pluginName: response.pluginName }] })
        }
        return false
      }
      const { path, external, sideEffects, namespace, suffix } = result
      Object.assign(response, { path, external, sideEffects, namespace, suffix })
      response.pluginData = this.handles.add(result.pluginData)
      return true
    })
  }

  /** @type {(request: LoadRequest | TransformRequest) => object} */
  #createLoadArgument([, path, namespace, suffix, handle, attributes]) {
    return { path, namespace, suffix, pluginData: this.handles.get(handle), with: toAttributesObject(attributes) }
  }

  /** @type {(requestId: number, request: LoadRequest) => void} */
  runOnLoad(requestId, request) {
    const [hookIds] = request
    const hooks = hookIds.map(hookId => this.#hooks.onLoad[hookId])
    const createArgument = () => this.#createLoadArgument(request)
    this.#runHooks(requestId, hooks, LOAD_RESULT, createArgument, (result, response) => {
      const { contents, loader, resolveDir } = result
      if (contents === undefined) return false
      Object.assign(response, { contents, loader, resolveDir, pluginData: this.handles.add(result.pluginData) })
      return true
    })
  }

  /**
   * Every matching callback runs, on the output of the previous one.
   * @type {(requestId: number, request: TransformRequest, buffers: Buffer[]) => void}
   */
  runOnTransform(requestId, request, buffers) {
    const [hookIds, , , , , , initialLoader, bufferIndex] = request
    const hooks = hookIds.map(hookId => this.#hooks.onTransform[hookId])
    const current = { contents: decodeUtf8(buffers[bufferIndex]), loader: initialLoader }
    const createArgument = () => ({ ...this.#createLoadArgument(request), ...current })
    this.#runHooks(requestId, hooks, TRANSFORM_RESULT, createArgument, ({ contents, loader, map }, response) => {
      if (loader !== undefined) response.loader = current.loader = loader
      if (contents !== undefined) {
        response.contents = contents
        current.contents = typeof contents === 'string' ? contents : decodeUtf8(contents)
        if (map) (response.maps ??= []).push(map)
      }
      return false
    })
  }

  /**
   * Runs the `onStart` callbacks concurrently.
   * @param {number} requestId
   */
  async runOnStart(requestId) {
    const results = await Promise.all(this.#hooks.onStart.map(hook => callHook(hook, undefined, MESSAGES_RESULT)))
    const response = {}
    for (const result of results) mergeResult(response, result ?? {})
    this.#sendResponse(requestId, response)
  }

  /**
   * Runs the `onEnd` callbacks in order. The messages that one returns are appended to `buildResult` before the next.
   * @param {BuildResult} buildResult
   * @returns {Promise<Log>} The messages that the callbacks returned.
   */
  async runOnEnd(buildResult) {
    const addedLog = { errors: [], warnings: [] }
    for (const hook of this.#hooks.onEnd) {
      const { errors, warnings } = (await callHook(hook, buildResult, MESSAGES_RESULT)) ?? {}
      mergeResult(addedLog, { errors, warnings })
      // A callback may have replaced these properties.
      if (Array.isArray(buildResult.errors) && errors) buildResult.errors.push(...errors)
      if (Array.isArray(buildResult.warnings) && warnings) buildResult.warnings.push(...warnings)
    }
    return addedLog
  }
}

module.exports = { CallbackRunner }
