// `run.js jobs.json` runs each job's file, and prints the log and the imported style sheets of each as JSON.
//
// A module that awaits is resumed only when nothing else can run, and `import()` calls are made one at a time
// afterwards. So the log shows the order that the specification fixes, and not how long files take to load.
'use strict'

const { once } = require('node:events')
const fs = require('node:fs')
const { registerHooks } = require('node:module')
const path = require('node:path')
const { pathToFileURL } = require('node:url')
const vm = require('node:vm')
const { Worker, isMainThread, parentPort, workerData } = require('node:worker_threads')

const { openDocument } = require('./document.js')

const waitForMacrotask = () => new Promise(resolve => setImmediate(resolve))
const runScript = file => vm.runInThisContext(fs.readFileSync(file, 'utf8'), file)

/** The URLs of the ES modules that have been loaded. */
const loadedUrls = []

registerHooks({
  load(url, context, nextLoad) {
    loadedUrls.push(url)
    const format = [...context.conditions].includes('require') ? 'commonjs' : 'module'
    return url.endsWith('.css')
      ? { format, source: `logStyle('${path.basename(url, '.css')}')`, shortCircuit: true }
      : nextLoad(url, context)
  },
})

async function runJob({ file, format, isApp }) {
  const [lines, styles, suspendedModules, deferredImports] = [[], [], [], []]
  Object.assign(globalThis, {
    FORMAT_IS_STRICT: format === 'esm',
    log: (...values) => lines.push(values.map(String).join(' ')),
    logStyle: name => styles.push(name),
    listKeys: object => Object.keys(object).join(),
    keep() {},
    pause: id => new Promise(resolve => suspendedModules.push({ id, resolve })),
    later: task => deferredImports.push(task),
    // The members of a web worker's global scope that the chunk loader uses.
    self: { location: `${path.dirname(file)}/`, importScripts: runScript },
  })
  const page = file.endsWith('.html') ? openDocument(file, styles) : undefined
  if (page) Object.assign(globalThis.self, { document: page.document, URL })

  /** In an app, logs the cascade, and the scripts that were not requested in the first round trip. */
  function logRequests() {
    const lateUrls = loadedUrls.splice(0).filter(url => page && !page.isPreloaded(url))
    if (isApp) lines.push(`styles ${styles}`, `late requests ${Math.max(lateUrls.length - 1, 0)}`)
  }

  async function runUntilSettled(promise) {
    let settled
    Promise.resolve(promise).then(
      value => (settled = { value }),
      error => (settled = { value: `threw ${error.stack}` }),
    )
    for (await waitForMacrotask(); !settled || suspendedModules.length > 0; await waitForMacrotask())
      suspendedModules
        .sort((a, b) => a.id - b.id)
        .shift()
        ?.resolve()
    return settled.value
  }

  // A worker evaluates its main module on startup, so loading that module again only waits for it.
  if (!isMainThread) await once(parentPort, 'message').then(waitForMacrotask)
  const loadEntry = async () =>
    format === 'iife' && isMainThread
      ? runScript(file)
      : file.endsWith('.cjs')
        ? require(file)
        : import(page?.scriptUrl ?? pathToFileURL(file))
  loadedUrls.length = 0
  const loadResult = await runUntilSettled(loadEntry())
  if (typeof loadResult === 'string') lines.push(loadResult)
  const staticStyles = [...styles]
  logRequests()
  while (deferredImports.length > 0) {
    lines.push(`imported ${await runUntilSettled(deferredImports.shift()())}`)
    logRequests()
  }
  return { lines, styles: staticStyles }
}

async function runAsMainModule(job) {
  const worker = new Worker(job.file, { workerData: job, execArgv: ['--require', __filename] })
  worker.postMessage('start')
  const [result] = await once(worker, 'message')
  return result
}

async function main() {
  const results = []
  for (const job of JSON.parse(fs.readFileSync(process.argv[2], 'utf8')))
    results.push(await (job.isMain ? runAsMainModule(job) : runJob(job)))
  console.log(JSON.stringify(results))
}

if (isMainThread) main()
else runJob(workerData).then(result => parentPort.postMessage(result))
