// Stores the JavaScript values that the addon only passes through: `pluginData` and the `detail` of a message.
'use strict'

/** @import { Handle } from './native.js' */

class HandleTable {
  /** @type {Map<Handle, unknown>} */
  #values = new Map()
  #lastHandle = 0

  /**
   * Returns the handle that represents `value` in the addon, or `undefined` if `value` is `undefined`.
   * @param {unknown} value
   */
  add(value) {
    if (value === undefined) return undefined
    this.#lastHandle = (this.#lastHandle + 1) >>> 0
    this.#values.set(this.#lastHandle, value)
    return this.#lastHandle
  }

  /** @param {Handle} handle */
  get(handle) {
    return this.#values.get(handle)
  }

  clear() {
    this.#values.clear()
  }
}

exports.HandleTable = HandleTable
