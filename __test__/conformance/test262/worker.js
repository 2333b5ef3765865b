// Worker for test262.js. A task is one test from select.js.
'use strict'
const fs = require('node:fs')
const vm = require('node:vm')
const { requireDependency } = require('../lib/cache')
const { config, describeError, serveTasks } = require('../lib/worker')
const { executeTest } = require('./execute')

const { options, ecmaVersion } = require('./modes')[config.mode]
const acorn = requireDependency('acorn')
process.on('unhandledRejection', () => {}) // Tests leave rejected promises behind on purpose.

const transform = source => require(config.packageDirectory).transform(source, { ...options, logLevel: 'silent' })

// The action's result, or null if it throws.
function tryOrNull(action) {
  try {
    return action()
  } catch {
    return null
  }
}

async function expectRejection(source) {
  if (tryOrNull(() => new vm.Script(source))) return { status: 'skip' }
  try {
    await transform(source)
  } catch (error) {
    if (error?.errors?.length) return { status: 'pass' }
    throw error // Not a diagnostic: the package itself broke.
  }
  return { status: 'fail', stage: 'accepted', reason: 'invalid syntax was accepted' }
}

async function expectSameBehaviour(test, source) {
  const expected = tryOrNull(() => executeTest(config.root, test, source))
  if (expected === null) return { status: 'skip' }
  let stage = 'transform'
  try {
    const { code } = await transform(source)
    stage = 'output syntax'
    if (ecmaVersion) acorn.parse(code, { ecmaVersion })
    stage = 'run'
    const actual = executeTest(config.root, test, code)
    // Otherwise deleting the test's code would pass it.
    if (actual !== expected) throw new Error(`Made ${actual} assertions instead of ${expected}`)
    return { status: 'pass' }
  } catch (error) {
    return { status: 'fail', stage, reason: describeError(error?.errors?.[0]?.text ?? error) }
  }
}

serveTasks(test => {
  const source = (test.flags.includes('onlyStrict') ? '"use strict";\n' : '') + fs.readFileSync(test.file, 'utf8')
  return test.syntax ? expectRejection(source) : expectSameBehaviour(test, source)
})
