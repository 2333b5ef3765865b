// Transforms one script of a case directory, and runs the output in a `vm` context, which is cheaper than a process.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { rbundle } = require('../index.js')
const { expectValidSyntax, traceScript } = require('../scripts.js')

function createTransformRunner(directory, config) {
  const source = fs.readFileSync(path.join(directory, config.transform), 'utf8')
  // Many variants produce the same code, which has to run only once.
  const stdoutByCode = new Map()
  const runScript = code =>
    stdoutByCode.getOrInsertComputed(code, () =>
      traceScript(code)
        .map(line => `${line}\n`)
        .join(''),
    )

  function build(options) {
    try {
      const { code, warnings } = rbundle.transformSync(source, { ...options, logLevel: 'silent' })
      return { errors: [], warnings, outputs: [{ name: 'output.js', contents: Buffer.from(code) }] }
    } catch (error) {
      if (!error.errors) throw error
      return { errors: error.errors, warnings: error.warnings, outputs: [] }
    }
  }

  function runOutputs([{ contents }], options) {
    expectValidSyntax(contents.toString(), options)
    return runScript(contents.toString())
  }

  return { build, runOutputs, runReference: () => runScript(source) }
}

module.exports = { createTransformRunner }
