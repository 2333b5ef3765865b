// Runs the `rbundle` command in a temporary project.
'use strict'

const { spawn } = require('node:child_process')
const { once } = require('node:events')
const path = require('node:path')
const { PACKAGE_DIRECTORY, spawnNode } = require('../support/index.js')
const { waitUntil } = require('../support/waiting.js')

const CLI_PATH = path.join(PACKAGE_DIRECTORY, require('../../package.json').bin.rbundle)

/** Jest sets `NODE_ENV`, which a user's shell does not. */
const ENVIRONMENT = { ...process.env, NODE_ENV: undefined }

/** Returns `{ status, stdout, stderr }`. */
function runCli(project, args, input = '') {
  return spawnNode([CLI_PATH, ...args], { cwd: project.directory, env: ENVIRONMENT, input })
}

/** Runs `rbundle build`, which must succeed, and returns its standard error. */
function runBuild(project, ...args) {
  const { status, stderr } = runCli(project, ['build', ...args])
  if (status !== 0) throw new Error(`rbundle build exited with ${status}:\n${stderr}`)
  return stderr
}

/** Starts a command that keeps running. Declare the result with `await using`. */
function startCli(project, args) {
  const child = spawn(process.execPath, [CLI_PATH, ...args], { cwd: project.directory, env: ENVIRONMENT })
  const closePromise = once(child, 'close')
  let stderr = ''
  child.stderr.on('data', data => (stderr += data))
  return {
    child,
    closePromise,
    waitForOutput: text => waitUntil(() => expect(stderr).toContain(text)),
    waitForUrl: () => waitUntil(() => /http:\/\/127\.0\.0\.1:\d+\S*(?=\n)/.exec(stderr)[0]),
    async [Symbol.asyncDispose]() {
      child.kill()
      await closePromise
    },
  }
}

module.exports = { runBuild, runCli, startCli }
