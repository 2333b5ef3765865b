// Keeps the serve tests on the loopback interface.
'use strict'
const net = require('node:net')

const isLoopback = host => host === '127.0.0.1' || host === '::1' || host === 'localhost'

// The tests connect to whichever hosts the package reports; reject all but loopback.
function restrictConnections() {
  const { connect } = net.Socket.prototype
  net.Socket.prototype.connect = function (...args) {
    const [first, second] = args.flat()
    const host = (typeof first === 'object' ? first.host : typeof second === 'string' && second) || 'localhost'
    if (!isLoopback(host)) throw new Error(`Rejected a connection to non-loopback host ${host}`)
    return connect.apply(this, args)
  }
}

// Makes a build context serve on loopback, on a free port unless the test names one.
function restrictServe(context) {
  const { serve } = context
  const value = (options = {}) => {
    const host = options.host?.includes(':') ? '::1' : '127.0.0.1'
    return serve.call(context, { port: 0, ...options, host })
  }
  return Object.defineProperty(context, 'serve', { value })
}

module.exports = { restrictConnections, restrictServe }
