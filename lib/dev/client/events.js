// The events behind `import.meta.hot.on`.

/** @typedef {(payload: unknown) => void} Listener */

/** @type {Map<string, Listener[]>} */
const listenersByEvent = new Map()

/** @type {(event: string, listener: Listener) => void} */
export function addListener(event, listener) {
  listenersByEvent.set(event, [...(listenersByEvent.get(event) ?? []), listener])
}

/**
 * Removes one registration, since two modules may have added the same function.
 * @type {(event: string, listener: Listener) => void}
 */
export function removeListener(event, listener) {
  const listeners = listenersByEvent.get(event) ?? []
  const index = listeners.indexOf(listener)
  if (index >= 0) listenersByEvent.set(event, listeners.toSpliced(index, 1))
}

/** @type {(event: string, payload: unknown) => void} A listener that throws does not interrupt an update. */
export function emitEvent(event, payload) {
  for (const listener of listenersByEvent.get(event) ?? []) {
    try {
      listener(payload)
    } catch (error) {
      reportError(error)
    }
  }
}
