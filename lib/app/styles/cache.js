// Reuses the result of Sass or PostCSS in a rebuild. A context calls plugins in every build, and both tools are slow.
'use strict'

const fs = require('node:fs')

/** @import { OnLoadResult } from '../../../index.js' */

/** The coarsest timestamp resolution of a common file system (FAT). */
const TIMESTAMP_RESOLUTION_MS = 2000

/**
 * Returns the time of the last change to a file or to the entries of a directory, or `Infinity` if it is missing.
 * @param {string} filePath
 */
function getChangeTime(filePath) {
  try {
    return fs.statSync(filePath).ctimeMs
  } catch {
    return Infinity
  }
}

/** @param {OnLoadResult} result */
const getChangeTimes = ({ watchFiles = [], watchDirs = [] }) => [...watchFiles, ...watchDirs].map(getChangeTime)

class ResultCache {
  /** @type {Map<string, { input: string, result: OnLoadResult, changeTimes: number[] }>} */
  #entries = new Map()

  /**
   * Calls `computeResult`, unless `input` and every watched path of the last result for `key` are unchanged.
   * @param {string} key
   * @param {string} input
   * @param {() => Promise<OnLoadResult>} computeResult
   */
  async getOrCompute(key, input, computeResult) {
    const entry = this.#entries.get(key)
    if (entry?.input === input && String(getChangeTimes(entry.result)) === String(entry.changeTimes))
      return entry.result
    this.#entries.delete(key)
    const startTime = Date.now()
    const result = await computeResult()
    const changeTimes = getChangeTimes(result)
    // A recent timestamp may belong to a change that `computeResult` did not see.
    const isReliable = changeTimes.every(time => time < startTime - TIMESTAMP_RESOLUTION_MS)
    if (isReliable && !result.errors) this.#entries.set(key, { input, result, changeTimes })
    return result
  }
}

module.exports = { ResultCache, getChangeTime }
