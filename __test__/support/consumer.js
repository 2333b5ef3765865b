// Projects that use rbundle as an installed package, and servers that run in them.
'use strict'

const { spawn } = require('node:child_process')
const { once } = require('node:events')
const fs = require('node:fs')
const path = require('node:path')
const { stripVTControlCharacters } = require('node:util')
const { PACKAGE_DIRECTORY, createProject } = require('./index.js')
const { waitUntil } = require('./waiting.js')

const getInstalledPath = name => path.join(PACKAGE_DIRECTORY, 'node_modules', name)

/** A project with rbundle and these development dependencies linked in. It starts as a copy of `example`, if given. */
function createConsumer({ example, packages = [], files = {} }) {
  const app = createProject({ 'package.json': '{}' })
  const filter = file => !['node_modules', 'coverage'].includes(path.basename(file))
  if (example) fs.cpSync(path.join(PACKAGE_DIRECTORY, 'examples', example), app.directory, { recursive: true, filter })
  app.writeFiles(files)
  for (const [name, target] of [
    ['rbundle', PACKAGE_DIRECTORY],
    ...packages.map(name => [name, getInstalledPath(name)]),
  ]) {
    fs.mkdirSync(path.dirname(app.resolvePath(`node_modules/${name}`)), { recursive: true })
    fs.symlinkSync(target, app.resolvePath(`node_modules/${name}`), 'junction')
  }
  return app
}

/** The files of a package in `node_modules`. */
function createPackageFiles(name, files, manifest = {}, parent = '') {
  const all = { 'package.json': JSON.stringify({ name, version: '1.0.0', ...manifest }), ...files }
  return Object.fromEntries(Object.entries(all).map(([file, text]) => [`${parent}node_modules/${name}/${file}`, text]))
}

/** Runs Node with `args` until `work(url, log)` ends. The server must print its URL. */
async function withServer(app, args, work) {
  const server = spawn(process.execPath, args, { cwd: app.directory, env: { ...process.env, NODE_ENV: 'development' } })
  const exited = once(server, 'exit')
  let output = ''
  for (const stream of [server.stdout, server.stderr]) stream.on('data', text => (output += text))
  const getLog = () => stripVTControlCharacters(output)
  const address = /http:\/\/127\.0\.0\.1:\d+\/\S*/
  try {
    await waitUntil(() => expect(getLog()).toMatch(address))
    return await work(address.exec(getLog())[0], getLog)
  } finally {
    server.kill()
    await exited
  }
}

module.exports = { createConsumer, getInstalledPath, createPackageFiles, withServer }
