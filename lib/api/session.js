// The JavaScript half of a context, or of one build with plugins. Dispatches the events of src/node/session.rs.
'use strict'

const binding = require('./binding.js')
const { CallbackRunner } = require('./callbacks.js')
const { createMessageFromThrown } = require('./messages.js')
const { encodeBuildOptions } = require('./options.js')
const { PluginRegistry } = require('./plugins.js')
const {
  createBuildResult,
  createFailure,
  createOutputFiles,
  decodeLog,
  printBuildOutput,
  printLogIfEnabled,
  reportSetupFailure,
} = require('./results.js')
const { toJson, validateObject } = require('./validation.js')

/** @import { BuildOptions, BuildResult, Message, OutputFile, PluginBuild, ResolveResult } from '../../index.js' */
/** @import { BuildTrigger, Event, HotUpdate, NativeBuildResult, NativeSession, Packet } from './native.js' */
/** @import { Schema } from './validation.js' */

/** @typedef {{ result: BuildResult, error?: Error }} CompletedBuild */

const IMPORT_KINDS = [
  'entry-point',
  'import-statement',
  'require-call',
  'dynamic-import',
  'require-resolve',
  'import-rule',
  'composes-from',
  'url-token',
]

/** @type {Schema} */
const RESOLVE_OPTIONS = {
  importer: 'string',
  kind: 'string',
  namespace: 'string',
  pluginData: 'any',
  pluginName: 'string',
  resolveDir: 'string',
  with: 'stringMap',
}

class Session {
  /** @type {Map<number, (payload: any) => void>} The handler of the `done` event of each pending call, by call id. */
  #pendingCalls = new Map()
  #lastCallId = 0
  #refCount = 0
  #pendingResolveCount = 0
  /** @type {BuildTrigger} */
  #trigger = 'request'
  /** @type {CompletedBuild | undefined} */
  #lastBuild
  /** @type {number | undefined} Set only for `build`, which prints a summary. */
  #startTime
  #plugins
  #callbacks

  /**
   * Set by `serve`; called after each build.
   * @type {((files: OutputFile[], errors: Message[], update?: HotUpdate) => void) | undefined}
   */
  onBuildEnd

  /**
   * Sets up the plugins and validates `options`.
   * @param {'Build' | 'Context'} operation
   * @param {BuildOptions} options
   * @param {PluginBuild['esbuild']} api
   * @param {{ hot?: boolean }} [mode] With `hot`, a build produces an update for running pages.
   */
  static async open(operation, options, api, { hot = false } = {}) {
    const plugins = new PluginRegistry()
    /** @type {Session} */
    let session
    /** @type {Message[]} */
    let errors
    try {
      await plugins.setUpPlugins(options, api)
      const { json, stdin } = encodeBuildOptions(options, operation.toLowerCase(), hot)
      const isIncremental = operation === 'Context'
      /** @param {Packet} events */
      const onEvents = events => session.#dispatchEvents(events)
      const sessionOrErrors = binding.openSession(json, stdin, plugins.serializeHooks(), isIncremental, onEvents)
      if (!('json' in sessionOrErrors)) {
        session = new Session(sessionOrErrors, options, plugins)
        if (!isIncremental) session.#startTime = Date.now()
        return session
      }
      errors = decodeLog(JSON.parse(sessionOrErrors.json)).errors
    } catch (thrown) {
      errors = [createMessageFromThrown(thrown, plugins.currentPluginName)]
    }
    plugins.dispose(options)
    throw reportSetupFailure(operation, options, errors)
  }

  /**
   * @param {NativeSession} native
   * @param {BuildOptions} options
   * @param {PluginRegistry} plugins
   */
  constructor(native, options, plugins) {
    this.native = native
    // Copied because the caller may modify the object for another build.
    this.options = { ...options }
    this.#plugins = plugins
    this.#callbacks = new CallbackRunner(plugins.hooks, native)
    plugins.resolvePath = (path, resolveOptions, pluginName) => this.#resolvePath(path, resolveOptions, pluginName)
  }

  /** Keeps the process alive until the matching `#unref`, or until `close`. */
  ref() {
    if (this.#refCount++ === 0) this.native.setKeepAlive(true)
  }

  #unref() {
    if (--this.#refCount === 0) this.native.setKeepAlive(false)
  }

  /**
   * Starts a native call that completes with a `done` event.
   * @template T
   * @param {(callId: number) => void} startCall
   * @param {(payload: any) => T} getResult Runs at the `done` event, before later events change the session.
   * @returns {Promise<T>}
   */
  #callNative(startCall, getResult) {
    return new Promise(resolve => {
      const callId = (this.#lastCallId + 1) >>> 0
      this.#lastCallId = callId
      startCall(callId)
      this.ref()
      this.#pendingCalls.set(callId, payload => {
        this.#pendingCalls.delete(callId)
        this.#unref()
        resolve(getResult(payload))
      })
    })
  }

  /** Resolves to the last completed build, once every command sent so far has completed. */
  waitUntilIdle() {
    return this.#callNative(
      callId => this.native.notifyWhenIdle(callId),
      () => this.#lastBuild,
    )
  }

  /** @param {boolean} onlyIfStale */
  runBuild(onlyIfStale) {
    this.native.rebuild(onlyIfStale)
    return /** @type {Promise<CompletedBuild>} */ (this.waitUntilIdle())
  }

  /** Call only after `waitUntilIdle` has resolved. */
  close() {
    this.native.close()
    this.#plugins.dispose(this.options)
    for (const completeCall of this.#pendingCalls.values()) completeCall(undefined)
  }

  /** @param {Packet} events */
  #dispatchEvents({ json, buffers }) {
    for (const [kind, id, payload] of /** @type {Event[]} */ (JSON.parse(json))) {
      if (kind === 'resolve') this.#callbacks.runOnResolve(id, payload)
      else if (kind === 'load') this.#callbacks.runOnLoad(id, payload)
      else if (kind === 'transform') this.#callbacks.runOnTransform(id, payload, buffers)
      else if (kind === 'start') this.#handleBuildStart(id, ...payload)
      else if (kind === 'end') this.#handleBuildEnd(id, payload, buffers)
      else this.#pendingCalls.get(id)?.(payload)
    }
  }

  /** @param {string} text */
  #printStatus(text) {
    require('./log.js').printStatus(text, this.options)
  }

  /** @type {(requestId: number, trigger: BuildTrigger, changedPath: string | null) => void} */
  #handleBuildStart(requestId, trigger, changedPath) {
    this.#trigger = trigger
    if (trigger === 'change') {
      const reason = changedPath ? ` (change: ${JSON.stringify(changedPath)})` : ''
      this.#printStatus(`[watch] build started${reason}`)
    }
    if (requestId) this.#callbacks.runOnStart(requestId)
  }

  /** @type {(requestId: number, nativeResult: NativeBuildResult, buffers: Buffer[]) => Promise<void>} */
  async #handleBuildEnd(requestId, nativeResult, buffers) {
    const { handles } = this.#callbacks
    decodeLog(nativeResult, handles)
    if (this.#pendingResolveCount === 0) handles.clear()
    // Copied because `onEnd` callbacks may modify the arrays of the result.
    const log = { errors: [...nativeResult.errors], warnings: [...nativeResult.warnings] }
    printBuildOutput(nativeResult, buffers, this.options, this.#startTime)
    const result = createBuildResult(nativeResult, buffers, this.options)
    if (requestId) {
      const addedLog = await this.#callbacks.runOnEnd(result)
      printLogIfEnabled('Build', addedLog, this.options)
      log.errors = log.errors.concat(addedLog.errors)
      log.warnings = log.warnings.concat(addedLog.warnings)
    }
    this.#lastBuild = { result, error: log.errors.length ? createFailure('Build', log) : undefined }
    // A build that ended just before `serve` called `retainContents` has no contents.
    const hasContents = nativeResult.files.every(file => file.bufferIndex !== undefined)
    if (hasContents) this.onBuildEnd?.(createOutputFiles(nativeResult, buffers), log.errors, nativeResult.update)
    if (this.#trigger === 'watch') this.#printStatus('[watch] build finished, watching for changes...')
    if (this.#trigger === 'change') this.#printStatus('[watch] build finished')
    if (requestId) this.native.sendResponse(requestId)
  }

  /** @type {(path: unknown, options: unknown, callerPluginName: string) => Promise<ResolveResult>} */
  async #resolvePath(path, options, callerPluginName) {
    if (typeof path !== 'string') throw new TypeError('The path to resolve must be a string')
    const request = validateObject(options, RESOLVE_OPTIONS, 'in resolve() call')
    if (!request.kind) throw new TypeError('Must specify "kind" when calling "resolve"')
    if (!IMPORT_KINDS.includes(request.kind)) throw new TypeError(`Invalid kind: ${JSON.stringify(request.kind)}`)
    const { handles } = this.#callbacks
    const pluginName = request.pluginName ?? callerPluginName
    const json = toJson({ ...request, path, pluginName, pluginData: handles.add(request.pluginData) })
    this.#pendingResolveCount++
    const result = await this.#callNative(
      callId => this.native.resolve(callId, json),
      payload => {
        this.#pendingResolveCount--
        return payload && { ...decodeLog(payload, handles), pluginData: handles.get(payload.pluginData) }
      },
    )
    if (!result) throw new Error('The build ended before "resolve" did')
    return result
  }
}

exports.Session = Session
