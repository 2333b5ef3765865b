// Lowered code and its helpers must work in a program that declares every name they use.
'use strict'

const { createProject, rbundle, runNode } = require('../../support/index.js')
const { HELPER_NAMES } = require('../../support/runtime.js')

const GLOBALS = Object.getOwnPropertyNames(globalThis).filter(name => /^[A-Z]\w+$/.test(name))
const TEMPORARIES = '_a _b _c _0 e _this _arguments _class _super _state _sent _error _object _instances _id'.split(' ')
const NAMES = [...new Set([...GLOBALS, 'WeakSet', 'globalThis', 'undefined', ...HELPER_NAMES, ...TEMPORARIES])]

// PROGRAM reads the unshadowed globals through `real`, which `runPrograms` defines.
const PROGRAM = `
  const output = []
  const double = method => function () { return method.call(this) * 2 }
  class Base { constructor(...items) { this.items = items } get size() { return this.items.length } }
  class Stack extends Base {
    #id = 2n ** 3n; static accessor count = 1; #read() { return #id in this && \`\${this.#id}\` }
    @double measure() { return super.size } *[real.Symbol.iterator]() { yield* this.items; yield this.#read() }
  }
  const [first, ...rest] = new Stack(...'ab'), { length, ...others } = { length: 0, ...{ a: 1 }, ['b']: 2 }
  output.push(first, rest, others.a + others.b, new Stack(1).measure(), Stack.count, /(?<a>.)/s.test('\\n'), (parts => parts.raw[0])\`x\`)
  for (let item of [1]) output.push((() => item)())
  try { const [missing] = 1 } catch { output.push('not iterable') }
  async function* produce(value = 3) { yield value }
  ;(async () => {
    { using resource = { [real.Symbol.dispose]: () => output.push('disposed') } }
    for await (const item of produce()) output.push(item)
    console.log(output.join(), [${NAMES}].every(value => value === 'shadow'))
  })()`
const EXPECTED = 'a,b,8,3,2,1,true,x,1,not iterable,disposed,3 true\n'

const declareNames = keyword => `${keyword} ${NAMES.map(name => `${name} = 'shadow'`)};`
const SOURCES = {
  'a script': `${declareNames('const')} ${PROGRAM}`,
  'a CommonJS module': `${declareNames('var')} ${PROGRAM}; module.exports = 0`,
  'an ES module': `${declareNames('export const')} ${PROGRAM}`,
  'a function': `(function () { ${declareNames('let')} ${PROGRAM} })()`,
  'a function with a direct eval': `(function () { ${declareNames('let')} ${PROGRAM}; eval('') })()`,
  'an ES module with a direct eval': `${declareNames('export const')} ${PROGRAM}; eval('')`,
}

/** Runs `outputs` sequentially in one process, and returns its standard output. */
function runPrograms(outputs) {
  const project = createProject(
    Object.fromEntries(outputs.map(({ code, isModule }, index) => [`${index}.${isModule ? 'mjs' : 'cjs'}`, code])),
  )
  const runner = `globalThis.real = globalThis
    for (const file of ${JSON.stringify(project.listFiles())}) await import('./' + file), await new Promise(setImmediate)`
  return runNode(['--input-type=module', '-e', runner], { cwd: project.directory })
}

describe.each(Object.entries(SOURCES))('names declared in %s', (title, source) => {
  const variants = ['es5', 'es2016'].flatMap(target =>
    [false, true].map(minify => ({ target, minify, logLevel: 'silent' })),
  )

  test.each([undefined, 'cjs', 'esm', 'iife'])('do not capture the output of transform (format: %s)', format => {
    const isModule = format ? format === 'esm' : title.includes('ES module')
    const outputs = variants.map(options => ({
      code: rbundle.transformSync(source, { ...options, format }).code,
      isModule,
    }))
    expect(runPrograms(outputs)).toBe(EXPECTED.repeat(variants.length))
  })

  test.each(['cjs', 'esm', 'iife'])('do not capture the output of build (format: %s)', async format => {
    const project = createProject({ 'main.js': source })
    const outputs = []
    for (const options of variants)
      outputs.push({ code: await project.buildToString({ ...options, format }), isModule: format === 'esm' })
    expect(runPrograms(outputs)).toBe(EXPECTED.repeat(variants.length))
  })
})

test('a module keeps the names of its exports', () => {
  const source = 'export class WeakMap { #id } { let value = 1; WeakMap.read = () => value } export let value = 2'
  const project = createProject({ 'lib.mjs': rbundle.transformSync(source, { target: 'es5' }).code })
  project.writeFiles({
    'main.mjs': `import { WeakMap, value } from './lib.mjs'; console.log(new WeakMap(), WeakMap.read(), value)`,
  })
  expect(project.runFile('main.mjs')).toBe('WeakMap {} 1 2\n')
})
