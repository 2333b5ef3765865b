// js-api-tests.js and plugin-tests.js: top-level tables of named test functions.
'use strict'
const fs = require('node:fs')
const path = require('node:path')
const { config } = require('../lib/worker')
const { installForTests } = require('./shim')
const { loadUpstreamScript, readUpstreamScript } = require('./upstream')

function collectTests(file) {
  const evaluate = loadUpstreamScript(file)
  const tables = readUpstreamScript(file).match(/(?<=^let )\w+Tests(?= = \{)/gm)
  return tables.flatMap(table =>
    Object.entries(evaluate(table)).map(([name, test]) => ({
      name: `${table}.${name}`,
      run() {
        const testDir = path.join(evaluate('rootTestDir'), name)
        fs.rmSync(testDir, { recursive: true, force: true })
        fs.mkdirSync(testDir, { recursive: true })
        // A test that copies the API object needs the package itself, without the loopback wrapper.
        const esbuild = /\.\.\.esbuild\b/.test(test) ? require(config.packageDirectory) : installForTests()
        return test({ esbuild, testDir })
      },
    })),
  )
}

module.exports = { collectTests }
