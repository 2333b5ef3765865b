// Writes HTTP responses: status pages, files and directory listings.
'use strict'

const fs = require('node:fs/promises')
const { STATUS_CODES } = require('node:http')
const { pipeline } = require('node:stream/promises')
const binding = require('../api/binding.js')

/** @import { IncomingMessage, ServerResponse } from 'node:http' */

/** @typedef {{ path: string, size: number, contents?: Uint8Array }} File Read from disk, unless it has `contents`. */

/** @param {string} urlPath */
const encodeUrlPath = urlPath => urlPath.split('/').map(encodeURIComponent).join('/')

/** @param {string} text */
const escapeHtml = text => text.replace(/[&<>"']/g, character => `&#${character.charCodeAt(0)};`)

/** @type {(response: ServerResponse, status: number, detail?: string) => void} */
function sendStatus(response, status, detail) {
  response.writeHead(status, { 'Content-Type': 'text/plain; charset=utf-8', 'X-Content-Type-Options': 'nosniff' })
  response.end(`${status} - ${STATUS_CODES[status]}${detail ? `\n\n${detail}` : ''}`)
}

/** @type {(socket: import('node:net').Socket, status: number) => void} */
function rejectUpgrade(socket, status) {
  socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`, () => socket.destroy())
}

/**
 * @param {IncomingMessage} request
 * @param {ServerResponse} response
 * @param {File} file
 */
async function sendFile(request, response, { path, size, contents }) {
  let [start, end] = [0, size]
  // HTTP allows a server to ignore `Range`, so anything but a single range gets the whole file.
  const [, rangeStart, rangeEnd] = /^bytes=(\d*)-(\d*)$/.exec(request.headers.range ?? '') ?? []
  if (rangeStart || rangeEnd) {
    start = rangeStart ? Number(rangeStart) : Math.max(0, size - Number(rangeEnd))
    end = rangeStart && rangeEnd ? Math.min(size, Number(rangeEnd) + 1) : size
    if (start >= end) return sendStatus(response.setHeader('Content-Range', `bytes */${size}`), 416)
    response.statusCode = 206
    response.setHeader('Content-Range', `bytes ${start}-${end - 1}/${size}`)
  }
  const mediaType = binding.getMediaType(path)
  const isText = /^text\/|javascript$|json$/.test(mediaType)
  response.setHeader('Content-Type', isText ? `${mediaType}; charset=utf-8` : mediaType)
  if (request.method === 'HEAD' || contents || size === 0) {
    response.setHeader('Content-Length', end - start).end(contents?.subarray(start, end))
  } else {
    // Node terminates the process if an open FileHandle is garbage-collected.
    await using handle = await fs.open(path)
    response.setHeader('Content-Length', end - start)
    // A response that is queued behind a pipelined request emits no event when the client disconnects.
    await pipeline(handle.createReadStream({ start, end: end - 1 }), response, { signal: request.signal })
  }
}

/** @type {(response: ServerResponse, urlPath: string, entryNames: string[]) => void} */
function sendDirectoryListing(response, urlPath, entryNames) {
  const title = escapeHtml(`Directory: ${urlPath}`)
  const links = urlPath === '/' ? entryNames : ['../', ...entryNames]
  const items = links.map(name => `<li><a href="${escapeHtml(encodeUrlPath(name))}">${escapeHtml(name)}</a></li>\n`)
  response.writeHead(200, { 'Content-Type': 'text/html; charset=utf-8' })
  response.end(`<!doctype html>\n<title>${title}</title>\n<h1>${title}</h1>\n<ul>\n${items.join('')}</ul>\n`)
}

module.exports = { encodeUrlPath, rejectUpgrade, sendDirectoryListing, sendFile, sendStatus }
