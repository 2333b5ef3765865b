// The names that src/runtime declares.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { PACKAGE_DIRECTORY } = require('./index.js')

const RUNTIME_DIRECTORY = path.join(PACKAGE_DIRECTORY, 'src/runtime')

/** The top-level functions and variables of the runtime. */
const HELPER_NAMES = fs.globSync('*.js', { cwd: RUNTIME_DIRECTORY }).flatMap(name => {
  const source = fs.readFileSync(path.join(RUNTIME_DIRECTORY, name), 'utf8')
  return Array.from(source.matchAll(/^(?:export )?(?:function|var) (\w+)/gm), match => match[1])
})

module.exports = { HELPER_NAMES }
