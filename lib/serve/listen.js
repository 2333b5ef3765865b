// What every server needs: a free port, the hosts on which it is reachable, and the check of the `Host` header.
'use strict'

const { once } = require('node:events')
const os = require('node:os')
const { printStatus } = require('../api/log.js')

/** @import { Server } from 'node:http' */
/** @import { AddressInfo } from 'node:net' */

/**
 * Listens on the first of `ports` that is free.
 * @param {Server} server
 * @param {string} host
 * @param {number[]} ports
 * @returns {Promise<AddressInfo>}
 */
async function listenOnFreePort(server, host, [port, ...remainingPorts]) {
  try {
    await once(server.listen(port, host), 'listening')
    return /** @type {AddressInfo} */ (server.address())
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EADDRINUSE' || remainingPorts.length === 0) throw error
    return listenOnFreePort(server, host, remainingPorts)
  }
}

/** @param {AddressInfo} boundAddress */
function getReachableHosts({ address }) {
  if (address !== '0.0.0.0' && address !== '::') return [address]
  const interfaces = Object.values(os.networkInterfaces()).flatMap(addresses => addresses ?? [])
  const reachable = interfaces.filter(({ family, scopeid }) => family === 'IPv4' || (address === '::' && !scopeid))
  return reachable.map(networkInterface => networkInterface.address)
}

/**
 * Prevents DNS rebinding: a foreign domain that resolves to this machine still appears in the `Host` header.
 * @param {string | undefined} hostHeader
 * @param {string[]} allowedHosts
 */
function isAllowedHost(hostHeader = '', allowedHosts) {
  const [, ipv6Address, hostname] = /^(?:\[([^\]]+)\]|([^:]+))(?::\d+)?$/.exec(hostHeader.toLowerCase()) ?? []
  const name = ipv6Address ?? hostname ?? ''
  return name === 'localhost' || name.endsWith('.localhost') || allowedHosts.some(host => host.toLowerCase() === name)
}

/**
 * @param {{ scheme: string, hosts: string[], port: number, pathname?: string }} address
 * @param {import('../../index.js').LogOptions} logOptions
 */
function printServerUrls({ scheme, hosts, port, pathname = '/' }, logOptions) {
  const urls = hosts.map(name => ` > ${scheme}://${name.includes(':') ? `[${name}]` : name}:${port}${pathname}\n`)
  printStatus(`\n${urls.join('')}`, logOptions)
}

module.exports = { getReachableHosts, isAllowedHost, listenOnFreePort, printServerUrls }
