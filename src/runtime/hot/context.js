// `import.meta.hot`.

import { client } from './records.js'
import { invalidateModule } from './updates.js'

/** @import { HotState, Instance, ModuleRecord } from './types.js' */

/** Ignores what a specifier may omit or spell differently: the extension, and the name of an index file. */
const normalizePath = (/** @type {string} */ path) => path.replace(/(\/index)?(\.\w+)?$/, '')

/**
 * Returns `undefined` if `instance` does not import the module.
 * @param {Instance} instance
 * @param {string} specifier
 * @returns {ModuleRecord | undefined}
 */
function findImportedRecord({ definition, targets }, specifier) {
  const index = definition.specifiers?.indexOf(specifier) ?? -1
  if (index >= 0) return targets[index]
  const resolvePath = (/** @type {string} */ path, base = '') =>
    normalizePath(new URL(path, `file:///${base}`).pathname)
  const path = resolvePath(specifier, definition.id)
  return targets.find(target => resolvePath(`./${target.id}`) === path)
}

/** @param {Instance} instance */
export function createHotContext(instance) {
  const { record } = instance
  /** @type {HotState} */
  const state = (instance.hot = { acceptors: [], disposeCallbacks: [], pruneCallbacks: [], listeners: [] })
  return {
    id: record.id,
    exports: instance.namespace,
    data: record.data,
    /** @type {(dependencies?: string | string[] | Function, callback?: Function) => void} */
    accept(dependencies, callback) {
      if (Array.isArray(dependencies)) {
        const records = dependencies.map(specifier => findImportedRecord(instance, specifier))
        state.acceptors.push({ records, callback: namespaces => callback?.(namespaces) })
      } else if (typeof dependencies === 'string') {
        const records = [findImportedRecord(instance, dependencies)]
        state.acceptors.push({ records, callback: ([namespace]) => callback?.(namespace) })
      } else if (dependencies === undefined || typeof dependencies === 'function') {
        state.acceptors.push({ records: [record], callback: ([namespace]) => dependencies?.(namespace) })
      } else {
        throw new TypeError('The first argument of import.meta.hot.accept must be a function, a string or an array')
      }
    },
    /** @param {(data: object) => unknown} callback */
    dispose: callback => void state.disposeCallbacks.push(callback),
    /** @param {(data: object) => unknown} callback */
    prune: callback => void state.pruneCallbacks.push(callback),
    /** @param {string} [message] */
    invalidate: message => invalidateModule(record, message),
    /** @type {(event: string, listener: Function) => void} */
    on(event, listener) {
      state.listeners.push([event, listener])
      client?.on(event, listener)
    },
    /** @type {(event: string, listener: Function) => void} */
    off: (event, listener) => client?.off(event, listener),
  }
}
