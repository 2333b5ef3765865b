// The dev server's client. It runs before the page's scripts, and hands the server's updates to the module runtime.

import { addListener, emitEvent, removeListener } from './events.js'
import { hideOverlay, showOverlay } from './overlay.js'
import { installRefreshRuntime, prepareRefresh, refreshComponents } from './refresh.js'

/** @import { BuildState } from '../update-channel.js' */

const MIN_RECONNECT_DELAY_MS = 50
const MAX_RECONNECT_DELAY_MS = 1000

const script = /** @type {HTMLScriptElement} */ (document.currentScript)
const channelUrl = new URL(script.dataset.channel ?? '', script.src)
/** The last version that the page has loaded, applied, or started a reload for. */
let current = { buildId: script.dataset.buildId, version: Number(script.dataset.version) }
/** A `beforeunload` listener can cancel a reload. The page is then out of date, and tries again for each update. */
let needsReload = false
let pendingState = Promise.resolve()

/** @param {string} reason */
function reloadPage(reason) {
  needsReload = true
  console.debug(`[rbundle] reloading: ${reason}`)
  emitEvent('vite:beforeFullReload', { type: 'full-reload' })
  location.reload()
}

const client = {
  /** @type {{ applyUpdate(update: unknown): Promise<void> } | undefined} Set by the module runtime. */
  runtime: undefined,
  reload: reloadPage,
  on: addListener,
  off: removeListener,
  emit: emitEvent,
}

/** @param {string} code */
async function applyUpdate(code) {
  if (!client.runtime) return reloadPage('the page has not started')
  let update
  try {
    update = (0, eval)(code)
  } catch (error) {
    // A Content Security Policy can forbid `eval`.
    return reloadPage(String(error))
  }
  prepareRefresh()
  try {
    await client.runtime.applyUpdate(update)
  } finally {
    if (!needsReload) refreshComponents()
  }
}

/** @param {BuildState} state */
async function applyState(state) {
  if (state.errors.length) {
    showOverlay(state.errors)
    emitEvent('vite:error', { type: 'error', err: { message: state.errors.join(''), stack: '' } })
  } else {
    hideOverlay()
  }
  const distance = state.buildId === current.buildId ? state.version - current.version : Infinity
  const code = distance === 1 && !needsReload ? state.code : undefined
  // A reload during an error would replace the running app with the error page.
  if (distance <= 0 || (code === undefined && state.errors.length)) return
  current = { buildId: state.buildId, version: state.version }
  if (code === undefined) reloadPage('the page is out of date')
  else await applyUpdate(code)
}

/** @param {number} reconnectDelayMs */
function connectToServer(reconnectDelayMs) {
  const webSocket = new WebSocket(channelUrl)
  let isConnected = false
  webSocket.onopen = () => {
    isConnected = true
    emitEvent('vite:ws:connect', { webSocket })
  }
  webSocket.onmessage = ({ data }) => {
    pendingState = pendingState.then(() => applyState(JSON.parse(data))).catch(reportError)
  }
  webSocket.onclose = () => {
    if (isConnected) emitEvent('vite:ws:disconnect', { webSocket })
    const delayMs = isConnected ? MIN_RECONNECT_DELAY_MS : reconnectDelayMs
    setTimeout(() => connectToServer(Math.min(delayMs * 2, MAX_RECONNECT_DELAY_MS)), delayMs)
  }
}

Object.assign(globalThis, { __rbundle_client__: client })
installRefreshRuntime()
connectToServer(MIN_RECONNECT_DELAY_MS)
// An app that hydrates the whole document must find only its own elements.
script.remove()
