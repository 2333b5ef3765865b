// end-to-end-tests.js: runs the CLI, then the program it wrote.
'use strict'
const { promisify } = require('node:util')
const { computeDigest } = require('../lib/cache')
const { current } = require('./shim')
const { getCallSite, loadUpstreamScript, patchSource, throwLogged } = require('./upstream')

const countErrors = stderr => stderr.split('[ERROR]').length - 1
const getFirstLine = text => text.trim().split('\n')[0]

// Errors that the running test expects from the CLI; null when the test judges for itself.
let expectedErrors = null

// Upstream looks only at stderr, so a CLI that dies silently would pass. Check the outcome too.
const withOutcomeCheck =
  exec =>
  async (...args) => {
    let output
    try {
      output = await promisify(exec)(...args)
    } catch (error) {
      const exitedNormally = Number.isInteger(error.code) && error.code < 126
      if (exitedNormally && expectedErrors !== 0) throw error
      throw new Error(`CLI failed (${error.signal ?? error.code}) ${getFirstLine(error.stderr ?? '')}`, {
        cause: error,
      })
    }
    if (expectedErrors > 0) throw new Error('CLI succeeded but should have failed')
    return output
  }

// Tests are anonymous upstream: name each after its arguments and a hash of its definition.
const withTestName =
  (label, expectedStderr = () => null) =>
  define =>
  (...args) => {
    const test = define(...args)
    const definition = JSON.stringify(args, (_, value) => (typeof value === 'function' ? String(value) : value))
    return {
      name: `${label(...args)} #${computeDigest(definition).slice(0, 6)}`,
      where: getCallSite(),
      run() {
        const stderr = expectedStderr(...args)
        expectedErrors = stderr === null ? null : countErrors(stderr)
        if (stderr !== null) current.compare = (actual, expected) => countErrors(actual) === countErrors(expected)
        return throwLogged(test, passed => passed === true)
      },
    }
  }

function collectTests(file) {
  return loadUpstreamScript(file, {
    hooks: { withOutcomeCheck },
    edit: source => patchSource(source, /util\.promisify(?=\(childProcess\.exec)/g, 'hooks.withOutcomeCheck'),
    wrap: {
      test: withTestName(
        args => args.join(' '),
        (args, files, options) => [options?.expectedStderr ?? ''].flat()[0],
      ),
      testStdout: withTestName((input, args) => ['stdout', ...args].join(' ')),
      testWatch: withTestName(() => 'watch'),
      testWatchStdout: withTestName(() => 'watch stdout'),
    },
  })('tests')
}

module.exports = { collectTests }
