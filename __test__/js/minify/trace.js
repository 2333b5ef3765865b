// Runs a generated program with proxies as its values, and records every observable operation.
'use strict'

const vm = require('node:vm')

/** Defines the globals of random-program.js. It is serialized into its own realm, so it has no closure. */
function createTracer() {
  let trace, remainingSteps, valueIndex
  const spyNames = new WeakMap()
  function formatValue(value, depth = 2) {
    if (spyNames.has(value)) return spyNames.get(value)
    if (value === globalThis) return 'global'
    if (value instanceof Error) return value.name
    if (typeof value === 'function') return 'function'
    if (Object(value) !== value) return typeof value + (Object.is(value, -0) ? '-0' : String(value))
    if (depth === 0) return 'object'
    const properties = Object.entries(Object.getOwnPropertyDescriptors(value))
    return `{${properties.map(([key, descriptor]) => `${key}:${formatValue(descriptor.value, depth - 1)}`)}}`
  }
  const record = (...parts) => void trace.push(parts.join(' '))
  const nextValue = () =>
    [globalThis.spy, 1, createSpy(), 0, 'a', createSpy(), null, createSpy(), undefined][valueIndex++ % 9]
  function createSpy() {
    const name = 'spy' + valueIndex
    const spy = new Proxy(function () {}.bind(), {
      get(_, key) {
        record(name, 'get', String(key))
        if (key === Symbol.toPrimitive) return hint => (record(name, hint), valueIndex++ % 3)
        return key === 'a' ? createSpy() : nextValue()
      },
      set: (_, key, value) => (record(name, 'set', String(key), formatValue(value)), true),
      has: (_, key) => (record(name, 'has', String(key)), true),
      deleteProperty: (_, key) => (record(name, 'delete', String(key)), true),
      apply: (_, self, values) => (record(name, 'call', formatValue(self), formatValue(values)), nextValue()),
      construct: (_, values) => (record(name, 'new', formatValue(values)), createSpy()),
    })
    spyNames.set(spy, name)
    return spy
  }
  // Minification changes the source text of functions, and the identifiers in error messages.
  Function.prototype.toString = Error.prototype.toString = () => 'text'
  globalThis.symbol = Symbol()
  globalThis.log = (...values) => (record('log', formatValue(values, 3)), nextValue())
  globalThis.tick = () => {
    if (remainingSteps-- < 0) throw 'step limit'
    return true
  }
  Object.defineProperty(globalThis, 'changing', { get: () => (record('changing'), nextValue()) })
  return code => {
    const program = new Function(code + '\nreturn program')()
    trace = []
    for (let start = 0; start < 9; start++) {
      valueIndex = start
      remainingSteps = 20
      globalThis.spy = createSpy()
      try {
        record('return', formatValue(program.call(createSpy(), nextValue(), nextValue())))
      } catch (error) {
        record('throw', formatValue(error))
      }
    }
    return trace.join('\n')
  }
}

/** Calls the function `program` that `code` declares, with several arguments, and returns the trace as text. */
const traceProgram = vm.runInNewContext(`(${createTracer})()`)

module.exports = { traceProgram }
