// Compares the behaviour of a script before and after lowering.
'use strict'

const { rbundle } = require('../../support/index.js')
const { expectValidSyntax, traceScript } = require('../../support/scripts.js')

/** Returns the lowered code, which must parse as `options.target` if that is an ECMAScript edition. */
function lowerScript(source, options) {
  const { code } = rbundle.transformSync(source, { logLevel: 'silent', ...options })
  expectValidSyntax(code, options)
  return code
}

/** Checks that `source` logs the same lines when it is lowered with each of `variants`. */
function expectSameBehaviour(source, variants) {
  const expected = traceScript(source)
  expect(expected.length).toBeGreaterThan(0)
  for (const options of variants) {
    let lines
    try {
      lines = traceScript(lowerScript(source, options))
    } catch (error) {
      lines = [String(error)]
    }
    expect({ options, source, lines }).toEqual({ options, source, lines: expected })
  }
}

module.exports = { expectSameBehaviour, lowerScript }
