// A session in hot mode whose outputs are written to disk, and pages that run them in worker threads.
'use strict'

const { once } = require('node:events')
const fs = require('node:fs')
const path = require('node:path')
const { pathToFileURL } = require('node:url')
const { Worker } = require('node:worker_threads')
const { Session } = require('../../lib/api/session.js')
const { createProject, rbundle, writeFiles } = require('../support/index.js')
const { waitUntil } = require('../support/waiting.js')

const cleanups = []
afterEach(async () => {
  for (const cleanUp of cleanups.splice(0)) await cleanUp()
})

/** Resolves to a session in hot mode. Its `builds` has `{ files, errors, update }` for each build. */
async function openSession(options) {
  const session = await Session.open('Context', { outdir: 'out', ...options }, rbundle, { hot: true })
  const builds = []
  session.onBuildEnd = (files, errors, update) => builds.push({ files, errors, update })
  return Object.assign(session, { builds })
}

class Page {
  #worker = new Worker(path.join(__dirname, 'page.mjs'))

  constructor() {
    cleanups.push(() => this.#worker.terminate())
  }

  /** Resolves to `{ value, lines }`, where `lines` is what the page has logged since the last message. */
  async sendMessage(message) {
    this.#worker.postMessage(message)
    const [response] = await once(this.#worker, 'message')
    return response
  }

  async evaluate(code) {
    const { value, lines } = await this.sendMessage({ code })
    return lines.length ? { value, lines } : value
  }
}

/** Watches a project whose first file is the entry point, and loads it in `app.page`. */
async function startApp(files, options) {
  const project = createProject(files)
  writeFiles(project.directory, { 'out/package.json': '{ "type": "module" }' })
  const session = await openSession(project.createOptions(options))
  cleanups.push(async () => {
    session.native.unwatch()
    await session.waitUntilIdle()
    session.close()
  })
  let handledCount = 0

  /** Writes the files of the builds since the last call, and applies their updates to `app.page`. */
  async function handleBuilds() {
    const lines = []
    for (const { files, errors, update } of session.builds.slice(handledCount)) {
      handledCount++
      for (const file of files) writeFiles('/', { [file.path]: Buffer.from(file.contents) })
      lines.push(...errors.map(error => `error ${error.text}`))
      if (update?.reload) lines.push('reload')
      if (update?.code) lines.push(...(await app.page.sendMessage({ update: update.code })).lines)
    }
    return lines
  }

  const app = {
    project,
    session,
    builds: session.builds,
    /** Brings the outputs on disk up to date. Resolves to what the updates that it finds log. */
    async renderOutputs() {
      await session.runBuild(true)
      return handleBuilds()
    },
    /** Loads the current outputs in a new page. Resolves to `{ page, lines }`. */
    async openPage() {
      await app.renderOutputs()
      const page = new Page()
      const entryPath = project.resolvePath(`out/${path.parse(Object.keys(files)[0]).name}.js`)
      return { page, ...(await page.sendMessage({ url: pathToFileURL(entryPath).href })) }
    },
    /** Saves `changes` as an editor does, or deletes the files that are `null`. Waits for the watcher's build. */
    async edit(changes) {
      for (const [name, text] of Object.entries(changes)) {
        if (text === null) {
          fs.rmSync(project.resolvePath(name))
          continue
        }
        project.writeFiles({ [`${name}.tmp`]: text })
        fs.renameSync(project.resolvePath(`${name}.tmp`), project.resolvePath(name))
      }
      const hasResult = ({ errors, update }) => errors.length > 0 || update?.code || update?.reload
      await waitUntil(() => expect(session.builds.slice(handledCount).some(hasResult)).toBe(true))
      await session.waitUntilIdle()
      return handleBuilds()
    },
  }
  session.native.watch(0)
  return Object.assign(app, await app.openPage())
}

module.exports = { openSession, startApp }
