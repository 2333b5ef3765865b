// Watches the few files that configure a build without being its inputs: `.env` files and the config file.
'use strict'

const fs = require('node:fs')
const path = require('node:path')

/** An editor saves a file in several steps, and a restart is expensive. */
const DEBOUNCE_MS = 30

/** @param {string} file */
function readText(file) {
  try {
    return fs.readFileSync(file, 'utf8')
  } catch {
    return undefined
  }
}

class FileWatcher {
  /** @type {Map<string, string | undefined>} The last known text of each file. */
  #texts = new Map()
  /** @type {fs.FSWatcher[]} */
  #watchers = []
  /** @type {NodeJS.Timeout | undefined} */
  #timer
  #pendingCheck = Promise.resolve()
  #isClosed = false
  #onChange

  /** @param {(file: string) => Promise<void>} onChange Calls never overlap. It must not reject. */
  constructor(onChange) {
    this.#onChange = onChange
  }

  /**
   * Watches directories, because a file may not exist yet, or be replaced by a rename.
   * @param {string[]} files Absolute paths.
   */
  setFiles(files) {
    if (this.#isClosed) return
    this.#closeWatchers()
    this.#texts = new Map(files.map(file => [file, this.#texts.has(file) ? this.#texts.get(file) : readText(file)]))
    const realPaths = files.filter(fs.existsSync).map(file => fs.realpathSync(file))
    const watchedPaths = new Set([...files, ...realPaths])
    for (const directory of new Set([...watchedPaths].map(path.dirname))) {
      if (!fs.existsSync(directory)) continue
      const watcher = fs.watch(directory, (_event, name) => {
        if (name === null || watchedPaths.has(path.join(directory, name))) this.#scheduleCheck()
      })
      this.#watchers.push(watcher.on('error', () => watcher.close()))
    }
  }

  #scheduleCheck() {
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => {
      this.#pendingCheck = this.#pendingCheck.then(() => this.#checkFiles())
    }, DEBOUNCE_MS)
  }

  async #checkFiles() {
    const previousTexts = this.#texts
    this.#texts = new Map([...previousTexts.keys()].map(file => [file, readText(file)]))
    const changedFile = previousTexts.keys().find(file => previousTexts.get(file) !== this.#texts.get(file))
    if (changedFile && !this.#isClosed) await this.#onChange(changedFile)
  }

  #closeWatchers() {
    for (const watcher of this.#watchers.splice(0)) watcher.close()
  }

  /** Resolves when no call of `onChange` is in progress. */
  close() {
    this.#isClosed = true
    clearTimeout(this.#timer)
    this.#closeWatchers()
    return this.#pendingCheck
  }
}

module.exports = { FileWatcher }
