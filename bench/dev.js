// Times `rbundle dev` beside Vite 8, Bun and Rsbuild in Chromium, and checks that its updates scale and do not leak.
// It needs Linux and a release build.
//
//   node bench/dev.js [--components 5000] [--servers rbundle,bun,vite-bundled,rsbuild,vite] [--runs 1] [--edits 7]
//                     [--only compare|scaling|memory] [--memory-edits 1000]
/* global document, MutationObserver */
'use strict'

const { once } = require('node:events')
const path = require('node:path')
const { setTimeout: sleep } = require('node:timers/promises')
const { parseArgs } = require('node:util')
const { launchChromium } = require('../__test__/support/chromium.js')
const { createApp } = require('./dev/app.js')
const { DEPENDENCIES, SERVERS, getTimestamp, startServer } = require('./dev/servers.js')
const { getMedian, installPackages } = require('./support.js')

/** @import { Browser, Page } from 'playwright-core' */
/** @typedef {ReturnType<typeof createApp>} App */

const { values: flags } = parseArgs({
  options: {
    components: { type: 'string', default: '5000' },
    servers: { type: 'string', default: Object.keys(SERVERS).join() },
    runs: { type: 'string', default: '1' },
    edits: { type: 'string', default: '7' },
    'memory-edits': { type: 'string', default: '1000' },
    only: { type: 'string' },
  },
})
const componentCount = Number(flags.components)
const editCount = Number(flags.edits)
const appDirectory = path.join(installPackages('dev-servers', DEPENDENCIES), 'app')

/** Lets a server and the page finish the work that follows an update. */
const IDLE_MS = 250
const PAGE_TIMEOUT_MS = 180_000

/** Runs in the page, before its scripts. Records when each label appears, and the last message before it. */
function installProbe(elementIds) {
  const getTime = () => performance.timeOrigin + performance.now()
  let messageTime
  globalThis.WebSocket = class extends WebSocket {
    constructor(...args) {
      super(...args)
      this.addEventListener('message', () => (messageTime = getTime()))
    }
  }
  globalThis.labelTimes = {}
  new MutationObserver(() => {
    for (const id of elementIds) {
      const label = document.getElementById(id)?.textContent
      if (label) globalThis.labelTimes[label] ??= { domTime: getTime(), messageTime }
    }
  }).observe(document, { childList: true, characterData: true, subtree: true })
}

/** @type {(page: Page, label: string) => Promise<{ domTime: number, messageTime: number }>} */
async function waitForLabel(page, label) {
  const handle = await page.waitForFunction(text => globalThis.labelTimes[text], label, { polling: 100 })
  return handle.jsonValue()
}

/** Runs in the page. A server's own client is not a script of the app. */
function getFirstScriptTime() {
  const isAppScript = ({ name }) => /\.(js|tsx)(\?|$)/.test(name) && !/\/@|client\.m?js|bundledDevClient/.test(name)
  const endTimes = performance
    .getEntriesByType('resource')
    .filter(isAppScript)
    .map(entry => entry.responseEnd)
  return performance.timeOrigin + Math.min(...endTimes)
}

/** @type {(page: Page, app: App, index: number) => Promise<{ dom: number, sent: number, label: string }>} */
async function measureEdits(page, app, index) {
  const samples = []
  for (let count = 0; count < editCount; count++) {
    await sleep(IDLE_MS)
    const { label, saveFile } = app.prepareEdit(index)
    const saveTime = getTimestamp()
    saveFile()
    const { domTime, messageTime } = await waitForLabel(page, label)
    samples.push({ dom: domTime - saveTime, sent: messageTime - saveTime, label })
  }
  const [dom, sent] = ['dom', 'sent'].map(key => getMedian(samples.map(sample => sample[key])))
  return { dom, sent, label: samples.at(-1).label }
}

/** @type {(browser: Browser, name: string) => Promise<Record<string, number>>} */
async function measureServer(browser, name) {
  const app = createApp(appDirectory, componentCount)
  await using context = await browser.newContext()
  context.setDefaultTimeout(PAGE_TIMEOUT_MS)
  await context.addInitScript(installProbe, ['card0', `card${app.leafIndex}`])
  const page = await context.newPage()
  await using server = await startServer(name, app.directory)
  await page.goto(server.url, { waitUntil: 'commit' })
  const renderTime = (await waitForLabel(page, `card ${app.leafIndex}`)).domTime
  const firstScriptTime = await page.evaluate(getFirstScriptTime)
  await sleep(4 * IDLE_MS)

  const leaf = await measureEdits(page, app, app.leafIndex)
  const root = await measureEdits(page, app, 0)
  await sleep(IDLE_MS)
  const reloadStartTime = getTimestamp()
  await page.reload({ waitUntil: 'commit' })
  return {
    start: renderTime - server.startTime,
    'first script': firstScriptTime - server.startTime,
    leaf: leaf.dom,
    'leaf sent': leaf.sent,
    root: root.dom,
    reload: (await waitForLabel(page, leaf.label)).domTime - reloadStartTime,
    'final MB': server.measureMemory().current,
    'peak MB': server.measureMemory().peak,
  }
}

async function compareServers() {
  console.log(
    `${componentCount} components; milliseconds; median of ${flags.runs} runs, and of ${editCount} edits in each`,
  )
  await using browser = await launchChromium()
  const runsByServer = new Map(flags.servers.split(',').map(name => [name, []]))
  for (let run = 0; run < Number(flags.runs); run++) {
    for (const [name, runs] of runsByServer) runs.push(await measureServer(browser, name))
  }
  const summarizeRuns = runs =>
    Object.fromEntries(Object.keys(runs[0]).map(key => [key, Number(getMedian(runs.map(run => run[key])).toFixed(1))]))
  console.table(Object.fromEntries([...runsByServer].map(([name, runs]) => [name, summarizeRuns(runs)])))
}

/**
 * Serves an app with rbundle, without a browser. `saveLeaf` resolves to the milliseconds until the update arrives.
 * @param {number} count
 * @param {(saveLeaf: () => Promise<number>, measureMemory: () => number) => Promise<void>} work
 */
async function withUpdateChannel(count, work) {
  const app = createApp(appDirectory, count)
  await using server = await startServer('rbundle', app.directory)
  const socket = new WebSocket(new URL('/@rbundle/updates', server.url))
  await once(socket, 'message')
  await fetch(server.url)
  await sleep(8 * IDLE_MS)
  await work(
    async () => {
      const { label, saveFile } = app.prepareEdit(app.leafIndex)
      const saveTime = performance.now()
      saveFile()
      for (;;) {
        const [{ data }] = await once(socket, 'message')
        if (data.includes(label)) return performance.now() - saveTime
      }
    },
    () => server.measureMemory().current,
  )
  socket.close()
}

async function measureScaling() {
  for (const count of [componentCount, 10 * componentCount]) {
    await withUpdateChannel(count, async saveLeaf => {
      const times = []
      for (let edit = 0; edit < 2 * editCount; edit++) times.push(await sleep(IDLE_MS).then(saveLeaf))
      const range = `${Math.min(...times).toFixed(1)} to ${Math.max(...times).toFixed(1)}`
      console.log(`${count} components: ${getMedian(times).toFixed(1)} ms from a save to its update (${range})`)
    })
  }
}

async function measureMemoryGrowth() {
  const totalCount = Number(flags['memory-edits'])
  await withUpdateChannel(componentCount, async (saveLeaf, measureMemory) => {
    for (let edit = 1; edit <= totalCount; edit++) {
      await saveLeaf()
      if (edit === 1 || edit % Math.ceil(totalCount / 5) === 0)
        console.log(`After edit ${edit}: ${measureMemory().toFixed(0)} MB`)
    }
  })
}

async function main() {
  process.on('SIGINT', () => process.exit(1))
  const sections = { compare: compareServers, scaling: measureScaling, memory: measureMemoryGrowth }
  for (const name of flags.only?.split(',') ?? Object.keys(sections)) await sections[name]()
}

main()
