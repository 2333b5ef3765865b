// Implements `context`, and `build` with plugins, on top of a `Session`.
'use strict'

const { Session } = require('./session.js')
const { validateObject } = require('./validation.js')

/** @import { BuildContext, BuildOptions, PluginBuild, ServeOptions, ServeResult } from '../../index.js' */
/** @import { CompletedBuild } from './session.js' */

/** @typedef {(onlyIfStale: boolean) => Promise<CompletedBuild>} RunBuild */
/** @typedef {ServeResult & { close(): void | Promise<void> }} RunningServer */
/** @typedef {(session: Session, options: ServeOptions, runBuild: RunBuild) => Promise<RunningServer>} StartServer */

/** @type {Set<BuildContext>} The contexts that have not been disposed. */
const activeContexts = new Set()

/** @param {CompletedBuild} completedBuild */
function unwrapResult({ result, error }) {
  if (error) throw error
  return result
}

/**
 * @param {BuildOptions} options
 * @param {PluginBuild['esbuild']} api
 */
async function buildWithPlugins(options, api) {
  const session = await Session.open('Build', options, api)
  const completedBuild = await session.runBuild(false)
  session.close()
  return unwrapResult(completedBuild)
}

/**
 * @param {BuildOptions} options
 * @param {PluginBuild['esbuild']} api
 * @param {StartServer} startServer
 * @returns {Promise<BuildContext>}
 */
async function createContext(options, api, startServer) {
  const session = await Session.open('Context', options, api)
  /** @type {Promise<RunningServer> | undefined} */
  let serverPromise
  /** @type {Promise<void> | undefined} */
  let disposePromise
  let isWatching = false
  let pendingBuildCount = 0

  /** @type {RunBuild} A call during a build shares that build's result, unless an input has changed since. */
  function runBuild(onlyIfStale) {
    const isBuildPending = pendingBuildCount++ > 0
    return session.runBuild(onlyIfStale || isBuildPending).finally(() => pendingBuildCount--)
  }

  /** @param {string} methodName */
  function ensureNotDisposed(methodName) {
    if (disposePromise) throw new Error(`Cannot ${methodName}`)
  }

  async function disposeContext() {
    activeContexts.delete(context)
    session.native.unwatch()
    // `serve` reports a failure to start.
    await serverPromise?.then(
      server => server.close(),
      () => {},
    )
    await session.waitUntilIdle()
    session.close()
  }

  /** @type {BuildContext} */
  const context = {
    async rebuild() {
      ensureNotDisposed('rebuild')
      return unwrapResult(await runBuild(false))
    },

    async watch(watchOptions = {}) {
      ensureNotDisposed('watch')
      const { delay = 0 } = validateObject(watchOptions, { delay: 'integer' }, 'in watch() call')
      if (isWatching) throw new Error('Watch mode has already been enabled')
      isWatching = true
      session.ref()
      session.native.watch(delay)
    },

    async serve(serveOptions = {}) {
      ensureNotDisposed('serve')
      if (serverPromise) throw new Error('Serve mode has already been enabled')
      serverPromise = startServer(session, serveOptions, runBuild)
      try {
        const { hosts, port } = await serverPromise
        return { hosts, port }
      } catch (error) {
        serverPromise = undefined
        throw error
      }
    },

    async cancel() {
      if (disposePromise) return
      session.native.cancel()
      await session.waitUntilIdle()
    },

    dispose: () => (disposePromise ??= disposeContext()),
  }
  activeContexts.add(context)
  return context
}

async function disposeAllContexts() {
  await Promise.all([...activeContexts].flatMap(context => [context.cancel(), context.dispose()]))
}

module.exports = { buildWithPlugins, createContext, disposeAllContexts }
