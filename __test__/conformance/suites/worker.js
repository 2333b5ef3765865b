// Worker for esbuild-suites.js. A task is "list" or the index of a test.
'use strict'
const fs = require('node:fs')
const path = require('node:path')
const { config, describeError, serveTasks } = require('../lib/worker')

// The tests expect the layout of the upstream repository, with its root as working directory.
process.chdir(fs.mkdtempSync(path.join(config.scratch, 'w')))
fs.mkdirSync('scripts')
fs.copyFileSync(path.join(config.upstream, 'version.txt'), 'version.txt')

require('./loopback').restrictConnections()
const { beginTest, current } = require('./shim')
const { file, adapter } = require('./index')[config.suite]

let tests
serveTasks(async task => {
  tests ??= await require(adapter).collectTests(file)
  if (task === 'list') return { tests: tests.map(({ name, where }) => ({ name, where })) }
  beginTest()
  try {
    await tests[task].run()
  } catch (error) {
    const line = String(error?.stack).match(`${file}:\\d+`)
    return { status: 'fail', reason: describeError(error), ...(line && { where: line[0] }) }
  }
  return { status: current.relaxed ? 'equivalent' : 'exact' }
})
