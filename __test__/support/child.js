// Runs a function in a child process, for tests of rbundle's effects on its host process.
'use strict'

const { spawnSync } = require('node:child_process')
const { PACKAGE_DIRECTORY, runNode, spawnNode } = require('./index.js')

const UNSHARE = ['unshare', '--map-root-user', '--mount']

/** Returns the source of a script that calls `callback(rbundle)`. `callback` is serialized, so it has no closure. */
const createScript = callback => `(${callback})(require(${JSON.stringify(PACKAGE_DIRECTORY)}))`

/**
 * Runs `callback` in the directory of `project`, and returns its trimmed standard output. The process must exit with
 * status 0 and an empty standard error. `ulimit` holds flags for the shell built-in. With `unshare`, the child is root
 * in new user and mount namespaces.
 */
function runInChildProcess(project, callback, { ulimit, unshare } = {}) {
  project.writeFiles({ 'child.cjs': createScript(callback) })
  const args = ['--expose-gc', 'child.cjs']
  // With RUST_BACKTRACE set, caught panics are printed to standard error.
  const env = { ...process.env, RUST_BACKTRACE: undefined }
  const [wrapper, ...wrapperArgs] = [
    ...(unshare ? UNSHARE : []),
    ...(ulimit ? ['sh', '-c', `ulimit ${ulimit} && exec "$@"`, 'sh'] : []),
  ]
  const { status, signal, stdout, stderr } = wrapper
    ? spawnSync(wrapper, [...wrapperArgs, process.execPath, ...args], {
        cwd: project.directory,
        env,
        encoding: 'utf8',
        timeout: 120_000,
      })
    : spawnNode(args, { cwd: project.directory, env })
  expect({ status, signal, stderr }).toEqual({ status: 0, signal: null, stderr: '' })
  return stdout.trim()
}

/**
 * Builds `project` in a new Node process with the additional variables `env`, after running the script `prelude`.
 * Returns the text of the errors, which is empty on success.
 */
function buildInChildProcess(project, options, { env, prelude = '' } = {}) {
  const script = `const rbundle = require(${JSON.stringify(PACKAGE_DIRECTORY)}); ${prelude}
    rbundle.build(${JSON.stringify(project.createOptions(options))})
      .catch(({ errors }) => console.log(errors.map(error => error.text).join()))`
  return runNode(['-e', script], { env: { ...process.env, ...env } }).trim()
}

/** For tests that need a POSIX shell, permissions or devices. */
const testOnUnix = process.platform === 'win32' ? test.skip : test

const testOnLinux = process.platform === 'linux' ? test : test.skip

/** For tests that change the owner of a file or the user of a child process. */
const testAsRoot = process.platform === 'linux' && process.getuid() === 0 ? test : test.skip

/** For tests that pass `unshare` to `runInChildProcess`. */
const testWithMounts = spawnSync(UNSHARE[0], [...UNSHARE.slice(1), 'true']).status === 0 ? test : test.skip

module.exports = {
  buildInChildProcess,
  runInChildProcess,
  createScript,
  testAsRoot,
  testOnLinux,
  testOnUnix,
  testWithMounts,
}
