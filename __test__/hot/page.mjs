// A worker thread that stands for a page: it loads an entry script, and evaluates the code in each message.

import { EventEmitter } from 'node:events'
import { setImmediate } from 'node:timers/promises'
import { parentPort } from 'node:worker_threads'
import './document.mjs'

const lines = []
const events = new EventEmitter()
globalThis.log = (...values) => lines.push(values.map(String).join(' '))
globalThis.__rbundle_client__ = {
  reload: () => lines.push('reload'),
  on: events.on.bind(events),
  off: events.off.bind(events),
  emit: events.emit.bind(events),
}

parentPort.on('message', async ({ url, update, code }) => {
  let value
  try {
    if (url) await import(url)
    else if (update) await globalThis.__rbundle_client__.runtime.applyUpdate((0, eval)(update))
    else value = await (0, eval)(code)
  } catch (error) {
    lines.push(`threw ${error.message}`)
  }
  await setImmediate()
  parentPort.postMessage({ value, lines: lines.splice(0) })
})
