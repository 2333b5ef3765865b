// Runs one test262 script in a fresh realm with the (untransformed) harness.
'use strict'
const fs = require('node:fs')
const path = require('node:path')
const vm = require('node:vm')

const TIMEOUT_MS = 5000
const harness = new Map()

// Evaluates to a counter of the assertions made from then on.
const countAssertions = new vm.Script(`(() => {
  const counter = { calls: 0 }
  for (const name of ['sameValue', 'notSameValue', 'throws']) {
    const check = assert[name]
    assert[name] = (a, b, message) => (counter.calls++, check(a, b, message))
  }
  return counter
})()`)

function loadHarnessScript(root, name) {
  if (!harness.has(name)) harness.set(name, new vm.Script(fs.readFileSync(path.join(root, 'harness', name), 'utf8')))
  return harness.get(name)
}

// Throws if the test fails; otherwise returns how many assertions it made.
function executeTest(root, { flags, includes, throws }, code) {
  const script = new vm.Script(code)
  const isAsync = flags.includes('async')
  const printed = []
  // "afterEvaluate" drains the promise queue before returning, so async tests need no waiting.
  const context = vm.createContext({ print: text => printed.push(String(text)) }, { microtaskMode: 'afterEvaluate' })
  let counter = { calls: 0 }
  if (!flags.includes('raw')) {
    const names = ['sta.js', 'assert.js', ...(isAsync ? ['doneprintHandle.js'] : []), ...includes]
    for (const name of names) loadHarnessScript(root, name).runInContext(context)
    counter = countAssertions.runInContext(context)
  }

  try {
    script.runInContext(context, { timeout: TIMEOUT_MS })
  } catch (error) {
    if (throws && error?.constructor?.name === throws) return counter.calls
    throw error
  }
  if (throws) throw new Error(`Expected a ${throws} to be thrown`)
  const failure = printed.find(line => line.startsWith('Test262:AsyncTestFailure'))
  if (failure) throw new Error(failure)
  if (isAsync && !printed.includes('Test262:AsyncTestComplete')) throw new Error('Async test did not finish')
  return counter.calls
}

module.exports = { executeTest }
