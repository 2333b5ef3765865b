// The WebSocket on which each page receives the state of the build: its version, its update and its errors.
'use strict'

/** @import { IncomingMessage } from 'node:http' */
/** @import { Socket } from 'node:net' */

/**
 * @typedef {object} BuildState
 * @property {string} buildId
 * @property {number} version
 * @property {string[]} errors Each is formatted, with its code frame.
 * @property {string} [code] The update from `version - 1`. Without it, a page of another version reloads.
 */

/** The client sends no messages. */
const MAX_PAYLOAD_BYTES = 1024

class UpdateChannel {
  /** `ws` is loaded here, while the first build runs on other threads. */
  #server = new (require('ws').WebSocketServer)({ noServer: true, maxPayload: MAX_PAYLOAD_BYTES })
  /** @type {BuildState | undefined} Without `code`. */
  #state

  /** @type {(request: IncomingMessage, socket: Socket, head: Buffer) => void} */
  addClient(request, socket, head) {
    this.#server.handleUpgrade(request, socket, head, client => {
      client.on('error', () => client.terminate())
      if (this.#state) client.send(JSON.stringify(this.#state))
    })
  }

  /** @param {BuildState} state */
  broadcastState(state) {
    this.#state = { ...state, code: undefined }
    const message = JSON.stringify(state)
    for (const client of this.#server.clients) client.send(message)
  }
}

module.exports = { UpdateChannel }
