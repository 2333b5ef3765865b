// Parses generated code, and runs scripts in `vm` contexts.
'use strict'

const vm = require('node:vm')
const acorn = require('acorn')

/** If `target` is an ECMAScript edition, throws unless `code` parses as that edition. */
function expectValidSyntax(code, { target, format }) {
  const ecmaVersion = Number(/^es(\d+)$/.exec(target)?.[1])
  if (ecmaVersion) acorn.parse(code, { ecmaVersion, sourceType: format === 'esm' ? 'module' : 'script' })
}

/**
 * Runs `code` in a new realm until its promises have settled, and returns the lines that it logged. It has two globals:
 * `log(...values)` logs a line and returns the last value; `attempt(action)` logs what `action` returns or throws.
 */
function traceScript(code) {
  const lines = []
  const formatValue = value => (typeof value === 'object' && value ? JSON.stringify(value) : String(value))
  function log(...values) {
    lines.push(values.map(formatValue).join(' '))
    return values.at(-1)
  }
  function attempt(action) {
    try {
      log(action())
    } catch (error) {
      log('threw', error?.name ?? error)
    }
  }
  vm.runInNewContext(code, { log, attempt }, { microtaskMode: 'afterEvaluate', timeout: 10_000 })
  return lines
}

module.exports = { expectValidSyntax, traceScript }
