// Starts each dev server with its documented setup for React, and measures its memory.
'use strict'

const { execFileSync, spawn } = require('node:child_process')
const { once } = require('node:events')
const fs = require('node:fs')
const net = require('node:net')
const path = require('node:path')
const { setTimeout: sleep } = require('node:timers/promises')
const { writeFiles } = require('../support.js')

const HOST = '127.0.0.1'

const DEPENDENCIES = {
  '@rsbuild/core': '2.4.1',
  '@rsbuild/plugin-react': '2.1.1',
  '@vitejs/plugin-react': '6.4.0',
  bun: '1.5.0',
  react: '19.3.1',
  'react-dom': '19.3.1',
  vite: '8.4.6',
}

/** @param {boolean} isBundled */
const createViteServer = isBundled => ({
  command: [process.execPath, '../node_modules/vite/bin/vite.js', `--host=${HOST}`],
  files: {
    'vite.config.js': `import react from '@vitejs/plugin-react'
      export default { plugins: [react()], experimental: { bundledDev: ${isBundled} } }`,
  },
})

/** @type {Record<string, { command: string[], files?: Record<string, string> }>} Each command takes `--port`. */
const SERVERS = {
  rbundle: { command: [process.execPath, path.join(__dirname, '../../lib/cli/main.js'), 'dev'] },
  bun: { command: ['../node_modules/.bin/bun', './index.html', `--host=${HOST}`] },
  'vite-bundled': createViteServer(true),
  rsbuild: {
    command: [process.execPath, '../node_modules/@rsbuild/core/bin/rsbuild.js', 'dev', `--host=${HOST}`],
    files: {
      'rsbuild.config.js': `import { pluginReact } from '@rsbuild/plugin-react'
        export default { plugins: [pluginReact()], source: { entry: { index: './src/main.tsx' } } }`,
    },
  },
  vite: createViteServer(false),
}

async function findFreePort() {
  const server = net.createServer().listen(0, HOST)
  await once(server, 'listening')
  const { port } = /** @type {net.AddressInfo} */ (server.address())
  await once(server.close(), 'close')
  return port
}

/** @param {number} port */
async function isListening(port) {
  const socket = net.connect(port, HOST)
  const isConnected = await once(socket, 'connect').then(Boolean, () => false)
  socket.destroy()
  return isConnected
}

/**
 * Returns the current and the peak resident megabytes of the processes in the group `groupId`.
 * @param {number} groupId
 */
function measureMemory(groupId) {
  const processIds = execFileSync('pgrep', ['-g', String(groupId)], { encoding: 'utf8' })
    .trim()
    .split('\n')
  const statuses = processIds.map(id => fs.readFileSync(`/proc/${id}/status`, 'utf8'))
  /** @param {RegExp} pattern */
  const sumField = pattern => statuses.reduce((sum, status) => sum + Number(pattern.exec(status)?.[1] ?? 0) / 1024, 0)
  return { current: sumField(/VmRSS:\s*(\d+)/), peak: sumField(/VmHWM:\s*(\d+)/) }
}

/** Milliseconds since the epoch, comparable with the browser's. */
const getTimestamp = () => performance.timeOrigin + performance.now()

/**
 * Resolves when the server accepts connections.
 * @param {string} name
 * @param {string} directory
 */
async function startServer(name, directory) {
  const { command, files = {} } = SERVERS[name]
  writeFiles(directory, Object.entries(files))
  const port = await findFreePort()
  const startTime = getTimestamp()
  const child = spawn(command[0], [...command.slice(1), `--port=${port}`], { cwd: directory, detached: true })
  const groupId = /** @type {number} */ (child.pid)
  const exitPromise = once(child, 'exit')
  const killGroup = () => child.exitCode ?? child.signalCode ?? process.kill(-groupId, 'SIGKILL')
  process.on('exit', killGroup)
  let output = ''
  for (const stream of [child.stdout, child.stderr]) stream.on('data', text => (output += text))
  while (!(await isListening(port))) {
    if (child.exitCode !== null) throw new Error(`${name} exited with ${child.exitCode}:\n${output}`)
    await sleep(5)
  }
  return {
    url: `http://${HOST}:${port}/`,
    startTime,
    measureMemory: () => measureMemory(groupId),
    async [Symbol.asyncDispose]() {
      process.off('exit', killGroup)
      killGroup()
      await exitPromise
    },
  }
}

module.exports = { DEPENDENCIES, SERVERS, getTimestamp, startServer }
