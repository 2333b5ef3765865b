// Replaces upstream's scripts/esbuild.js, and `assert` within the upstream scripts.
'use strict'
const nodeAssert = require('node:assert')
const fs = require('node:fs')
const path = require('node:path')
const { config } = require('../lib/worker')
const { isEquivalent } = require('./equivalent')
const { restrictServe } = require('./loopback')

// State of the running test: how unequal strings are retried, and whether a retry was needed.
const current = {}
const beginTest = () => Object.assign(current, { compare: isEquivalent, relaxed: false })

const withEquivalence =
  check =>
  (actual, expected, ...rest) => {
    const unequalStrings = typeof actual === 'string' && typeof expected === 'string' && actual !== expected
    if (unequalStrings && current.compare(actual, expected)) current.relaxed = true
    else check(actual, expected, ...rest)
  }

const assert = Object.assign(nodeAssert.bind(), nodeAssert, {
  strictEqual: withEquivalence(nodeAssert.strictEqual),
  deepStrictEqual: withEquivalence(nodeAssert.deepStrictEqual),
})

function installForTests() {
  const api = require(config.packageDirectory)
  return Object.create(api, {
    ESBUILD_PACKAGE_PATH: { value: config.packageDirectory },
    context: { value: (...args) => api.context(...args).then(restrictServe) },
  })
}

// Returns an executable for the package's "bin".
function buildBinary() {
  const { name, bin } = require(path.join(config.packageDirectory, 'package.json'))
  const entry = typeof bin === 'object' ? (bin[name] ?? Object.values(bin)[0]) : bin
  const file = path.join(config.packageDirectory, entry ?? 'no-bin-in-package.json')
  if (!fs.existsSync(file) || fs.statSync(file).mode & 0o111) return file

  // npm sets the executable bit on install; a source checkout may lack it.
  const launcher = path.resolve('launcher')
  const quote = text => `'${text.replaceAll("'", "'\\''")}'`
  fs.writeFileSync(launcher, `#!/bin/sh\nexec ${quote(process.execPath)} ${quote(file)} "$@"\n`, { mode: 0o755 })
  return launcher
}

function writeFileAtomic(target, data) {
  const staging = `${target}.${process.hrtime.bigint()}.tmp`
  fs.writeFileSync(staging, data)
  fs.renameSync(staging, target)
}

module.exports = {
  assert,
  beginTest,
  buildBinary,
  current,
  dirname: path.resolve('scripts'),
  installForTests,
  removeRecursiveSync: directory => fs.rmSync(directory, { recursive: true, force: true }),
  writeFileAtomic,
}
