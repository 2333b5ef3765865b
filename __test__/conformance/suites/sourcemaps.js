// verify-source-map.js: runs the CLI and checks positions and names in its source maps.
'use strict'
const fs = require('node:fs')
const path = require('node:path')
const { installDependencies } = require('../lib/cache')
const { current } = require('./shim')
const { getCallSite, loadUpstreamScript, patchSource, throwLogged } = require('./upstream')

// Copied rather than linked, because the tests assert their relative paths.
const PACKAGES = ['source-map', 'fuse.js', 'react', 'object-assign']

// The tests locate double-quoted strings in the output; other quotes are equivalent.
function findString(output, quoted) {
  for (const quote of ['"', "'", '`']) {
    const index = output.indexOf(quote + quoted.slice(1, -1) + quote)
    if (index < 0) continue
    if (quote !== '"') current.relaxed = true
    return index
  }
  return -1
}

async function collectTests(file) {
  for (const name of PACKAGES) {
    fs.cpSync(path.join(installDependencies(), 'node_modules', name), path.join('scripts', 'node_modules', name), {
      recursive: true,
    })
  }
  const tests = []
  const record =
    check =>
    (name, ...args) => {
      tests.push({
        name,
        where: getCallSite(),
        run: () =>
          throwLogged(
            () => check(name, ...args),
            failures => failures === 0,
          ),
      })
      return 0
    }
  const evaluate = loadUpstreamScript(file, {
    hooks: { findString },
    edit: source => patchSource(source, /\bout\.indexOf\(/, 'hooks.findString(out, '),
    wrap: { check: record, checkNames: record },
  })
  await evaluate('main()') // With the checks wrapped, this only lists them.
  return tests
}

module.exports = { collectTests }
