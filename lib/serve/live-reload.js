// The live-reload stream: server-sent events that name the outputs which each build changed.
'use strict'

/** @import { ServerResponse } from 'node:http' */
/** @import { OutputFile } from '../../index.js' */

class LiveReload {
  /** @type {Set<ServerResponse>} */
  #streams = new Set()
  /** @type {Map<string, string>} By URL, the hash of each output of the last successful build. */
  #hashes = new Map()
  #urlPrefix

  /** @param {string} [publicPath] */
  constructor(publicPath = '') {
    this.#urlPrefix = publicPath.replace(/\/$/, '')
  }

  /** @param {ServerResponse} response */
  addClient(response) {
    response.writeHead(200, { 'Content-Type': 'text/event-stream', 'Cache-Control': 'no-cache' })
    response.write('retry: 500\n\n')
    this.#streams.add(response)
    response.on('close', () => this.#streams.delete(response))
  }

  /**
   * Sends a `change` event to every client if `outputs` differ from those of the previous call.
   * @param {Map<string, OutputFile>} outputs By URL path.
   */
  broadcastChanges(outputs) {
    const previousHashes = this.#hashes
    const hashes = new Map([...outputs].map(([urlPath, file]) => [this.#urlPrefix + urlPath, file.hash]))
    this.#hashes = hashes
    const urls = [...hashes.keys()].sort()
    const added = urls.filter(url => !previousHashes.has(url))
    const removed = [...previousHashes.keys()].filter(url => !hashes.has(url)).sort()
    const updated = urls.filter(url => previousHashes.has(url) && previousHashes.get(url) !== hashes.get(url))
    if (added.length + removed.length + updated.length === 0) return
    const event = `event: change\ndata: ${JSON.stringify({ added, removed, updated })}\n\n`
    for (const stream of this.#streams) stream.write(event)
  }

  close() {
    for (const stream of this.#streams) stream.end()
    this.#streams.clear()
  }
}

module.exports = { LiveReload }
