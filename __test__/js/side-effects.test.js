// Side-effect analysis and constant folding.
'use strict'

const { createProject, rbundle } = require('../support/index.js')

async function isRetained(code) {
  const text = await createProject({ 'main.js': `const a = f(), b = f(); ${code}` }).buildToString({ format: 'esm' })
  return text.includes('unused')
}

test.each([
  'const unused = [a, { b, [1]: () => f() }, `${1}`, typeof missing, a === b, a ?? b]',
  'const unused = [Math.PI / 180, Object.create(null), Object.prototype.hasOwnProperty, Symbol("s"), Symbol.for("s")]',
  'const unused = [new Map([[a, b]]), new Set([a]), new WeakMap(), new Uint8Array(16), new Error("text")]',
  'const unused = typeof missing !== "undefined" ? missing : null',
  'const unused = typeof missing > "u" || missing',
  'const unused = /* @__PURE__ */ f(a, [b])',
  '/* @__NO_SIDE_EFFECTS__ */ function make() { f() } const unused = make(a)',
  'class unused extends a { static p = b; q = f(); [Symbol.iterator]() {} static { const c = 1 } }',
  'const [unused = 1] = [a]',
  'const unused = (function (x) { const y = [x]; return () => y })(a)',
])('tree shaking drops %s', async code => {
  expect(await isRetained(code)).toBe(false)
})

test.each([
  'const unused = missing',
  'const unused = a.p',
  'const unused = a + 1',
  'const unused = a == b',
  'const unused = 1n + 1',
  'const unused = `${a}`',
  'const unused = [...a]',
  'const unused = { ...a }',
  'const unused = { [a]: 1 }',
  'const unused = a instanceof b',
  'const unused = new Set(a)',
  'const unused = new Map([a])',
  'const unused = new Array(-1)',
  'const unused = Map.prototype.size',
  'const unused = Object.freeze(a)',
  'const unused = typeof missing === "undefined" && missing',
  'const unused = /* @__PURE__ */ f(f())',
  'const unused = later; let later',
  'const { unused } = a',
  'const unused = (({ x }) => x)(a)',
  'const unused = (async () => a)()',
  'class unused { static p = f() }',
  'class unused { [a]() {} }',
])('tree shaking keeps %s', async code => {
  expect(await isRetained(code)).toBe(true)
})

test('minification detects functions without side effects across modules', async () => {
  const text = await createProject({
    'main.js': 'import { constant, read } from "./lib.js"; const a = constant("dropped"), b = read("kept")',
    'lib.js': 'export function constant(x) { return () => x } export function read(x) { return x.p }',
  }).buildToString({ minify: true })
  expect(text).not.toContain('dropped')
  expect(text).toContain('kept')
})

test('every operator folds to the value that the engine computes', () => {
  const values =
    '0 -0 1 -1 2 0.5 33 2147483648 4294967297 1e21 NaN Infinity true null undefined "" "1" "a" "inf"'.split(' ')
  const operators = '+ - * / % ** & | ^ << >> >>> < <= > >= == != === !== && || ??'.split(' ')
  const binaryExpressions = operators.flatMap(operator =>
    values.flatMap(a => values.map(b => `(${a}) ${operator} (${b})`)),
  )
  const unaryExpressions = ['-', '+', '~', '!', 'typeof'].flatMap(operator => values.map(a => `${operator} (${a})`))
  const source = `return [${[...binaryExpressions, ...unaryExpressions]}]`
  const { code } = rbundle.transformSync(source, { minify: true, logLevel: 'silent' })
  expect(code.length).toBeLessThan(source.length / 2)
  expect(new Function(code)()).toEqual(new Function(source)())
})
