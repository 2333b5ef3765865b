// decorator-tests.ts: each case is compiled and run alone, so one bad construct fails one test.
'use strict'
const vm = require('node:vm')
const { installForTests } = require('./shim')
const { readUpstreamScript } = require('./upstream')

async function runCase(source) {
  const { code } = await installForTests().transform(source, { loader: 'ts', target: 'es2022', logLevel: 'silent' })
  // The script prints either its failures or one line of success.
  const printed = []
  vm.runInNewContext(code, { console: { log: text => printed.push(text) } }, { microtaskMode: 'afterEvaluate' })
  if (!printed.length) throw new Error('The test did not finish')
  if (!printed[0].startsWith('✅')) throw new Error(printed[0].split('\n').slice(1).join(' '))
}

function collectTests(file) {
  const [, before, table, after] = /^([^]*?^const tests\b.*\n)([^]*?)(^\}\n[^]*)/m.exec(readUpstreamScript(file))
  return table.split(/^(?= {2}'.*': .*=> \{$)/m).flatMap(entry => {
    const name = /^ {2}'(.*)': /.exec(entry)?.[1]
    return name ? { name, run: () => runCase(before + entry + after) } : []
  })
}

module.exports = { collectTests }
