// Runs the Rust tools.
'use strict'

const { spawnSync } = require('node:child_process')
const path = require('node:path')

/** @type {(tool: string, args: string[]) => string} Returns the tool's stdout, and exits if it fails. */
function runTool(tool, args) {
  const { error, status, stdout } = spawnSync(tool, args, {
    cwd: path.join(__dirname, '..'),
    encoding: 'utf8',
    maxBuffer: Infinity,
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  if (error) console.error(`Cannot run ${tool} (${error.message}). Rust is available from https://rustup.rs.`)
  if (status !== 0) process.exit(1)
  return stdout.trim()
}

/** @param {string[]} args */
const runRustc = (...args) => runTool('rustc', args)

const getHostTuple = () => runRustc('--print', 'host-tuple')

/**
 * @param {{ release?: boolean, rustflags?: string[], args?: string[] }} settings
 * @returns {string} The path of the shared library.
 */
function buildAddon({ release, rustflags = [], args = [] }) {
  // With a target named, the flags are not applied to build scripts.
  const flags = rustflags.length
    ? ['--target', getHostTuple(), '--config', `build.rustflags=${JSON.stringify(rustflags)}`]
    : []
  const output = runTool('cargo', [
    'build',
    '--message-format=json-render-diagnostics',
    ...(release ? ['--release'] : []),
    ...flags,
    ...args,
  ])
  /** @type {{ target?: { name: string, kind: string[] }, filenames?: string[] }[]} */
  const reports = output.split('\n').map(line => JSON.parse(line))
  const library = reports
    .filter(({ target }) => target?.name === 'rbundle' && target.kind.includes('cdylib'))
    .flatMap(({ filenames = [] }) => filenames)
    .find(file => /\.(so|dylib|dll)$/.test(file))
  if (!library) throw new Error('Cargo built no shared library')
  return library
}

module.exports = { buildAddon, getHostTuple, runRustc }
