// Single-module compilation: printing, TypeScript, JSX, `define`, early errors and warnings.
'use strict'

const vm = require('node:vm')
const { getErrors, rbundle } = require('../support/index.js')

const transform = (code, options) => rbundle.transformSync(code, { logLevel: 'silent', ...options }).code
/** Transforms and runs `code`, and returns its global `result` as JSON. */
const evaluateResult = (code, options, globals) =>
  vm.runInNewContext(`${transform(code, options)};JSON.stringify(result)`, { ...globals })

describe('printing', () => {
  test.each([
    'a = (b, c);',
    '(a ?? b) || c;',
    '(-a) ** b;',
    '(a?.b).c;',
    'new (a())();',
    'new (a.b()).c();',
    '({}).a;',
    '({ a } = b);',
    '(function() {\n})();',
    'a = () => ({});',
    'for (var a = (b in c); ; ) ;',
    'for ((async) of a) ;',
    'a - -b + +c;',
    '1 .toString();',
    'a = [, b, ,];',
    'class A extends (b, c) {\n}',
    '/* @__PURE__ */ a();',
    'import(\n  /* @vite-ignore */\n  a\n);',
    '/*! licence */\na();',
  ])('%j is printed unchanged', code => expect(transform(code)).toBe(`${code}\n`))

  test('minifyWhitespace separates tokens that would merge', () => {
    expect(transform('a + ++b; c - -d; e-- > f; g < !--h; i / /j/ instanceof k', { minifyWhitespace: true })).toBe(
      'a+ ++b;c- -d;e-- >f;g<! --h;i/ /j/ instanceof k;\n',
    )
  })

  test('strings keep their value, and cannot close a script element', () => {
    const value = '"\'`${\0' + '1\ud800\u2028😀</script>'
    const code = transform(`result = ${JSON.stringify(value)}`)
    expect(code).toMatch(/^[ -~]+\n$/)
    expect(code).not.toContain('</script')
    expect(JSON.parse(evaluateResult(code))).toBe(value)
  })
})

describe('TypeScript', () => {
  const typeScriptOptions = { loader: 'ts' }

  test('enum initializers read constants, and string members have no reverse mapping', () => {
    const code = `namespace N { export const unit = 'kg', first = 40 }
      enum E { A = N.first, B, C = N.unit, D = B << 1, F = 'ab'.length, G }
      declare const enum Ambient { X = 4 }
      var result = [E, Ambient.X]`
    const members = { A: 40, B: 41, C: 'kg', D: 82, F: 2, G: 3, 40: 'A', 41: 'B', 82: 'D', 2: 'F', 3: 'G' }
    expect(JSON.parse(evaluateResult(code, typeScriptOptions))).toEqual([members, 4])
  })

  test('namespaces merge and nest', () => {
    const code = `function f() {} namespace f { export let n = 1 }
      namespace f { n++; export namespace a.b { export enum E { X = 7 } export const m = n } }
      var result = [f.n, f.a.b.m, f.a.b.E[7]]`
    expect(evaluateResult(code, typeScriptOptions)).toBe('[2,2,"X"]')
  })

  test('imports and exports of types are dropped', () => {
    const code =
      "import { T, v } from 'a'; import U from 'b'; interface I {} let x: T = v; export { I, x }; export default I"
    expect(transform(code, typeScriptOptions)).toBe('import { v } from "a";\nlet x = v;\nexport { x };\n')
  })
})

describe('JSX', () => {
  test('text is trimmed line by line before entities are decoded', () => {
    const code = 'var result = <a b-c="&lt;" {...{ d: 1 }}>\n  x&#32;\n  y <b.c /></a>'
    const globals = { h: (...args) => args, b: { c: 'C' } }
    expect(evaluateResult(code, { loader: 'jsx', jsxFactory: 'h' }, globals)).toBe(
      '["a",{"b-c":"<","d":1},"x  y ",["C",null]]',
    )
  })

  test("imports of the JSX runtime do not collide with the module's names", () => {
    expect(transform('let jsx = <a key="k" />', { loader: 'jsx', jsx: 'automatic' })).toBe(
      'import { jsx as jsx2 } from "react/jsx-runtime";\nlet jsx = /* @__PURE__ */ jsx2("a", {}, "k");\n',
    )
  })

  test('pragmas override the options', () => {
    expect(transform('/** @jsx h */\n<a />', { loader: 'jsx' })).toBe('/* @__PURE__ */ h("a", null);\n')
  })
})

describe('define', () => {
  const define = { 'process.env.MODE': '"test"', DEBUG: 'false' }

  test('replaces only unbound references', () => {
    expect(transform('a(process.env?.MODE, (DEBUG) => DEBUG, { DEBUG })', { define })).toBe(
      'a("test", (DEBUG) => DEBUG, { DEBUG: false });\n',
    )
  })
})

test.each([
  ['let a; { var a }', 'The symbol "a" has already been declared', 13],
  ['class A { b() { this.#c } }', 'Private name "#c" must be declared in an enclosing class', 21],
  ['class A { b() { super() } }', 'Unexpected "super"', 16],
  ['a: { for (;;) continue a }', 'Cannot continue to label "a"', 23],
  ['var \\u0069f', 'Expected identifier but found "\\\\u0069f"', 4],
  ['while (a) b: function c() {}', 'Cannot use a declaration in a single-statement context', 13],
  ['export { a }', '"a" is not declared in this file', 9],
  ['const { a, import = 1 } = b', 'Expected identifier but found "import"', 11],
  ['({ function = 1 } = b)', 'Expected identifier but found "function"', 3],
  ['async await => 1', 'Expected identifier but found "await"', 6],
  ['yield; export {}', '"yield" is a reserved word and cannot be used in strict mode', 0],
  ['const { ...let } = a', 'Cannot use "let" as an identifier here', 11],
  ['a(1 + 2', 'Expected ")" but found end of file', 7],
])('%j is an error', async (code, text, column) => {
  const errors = await getErrors(rbundle.transform(code, { logLevel: 'silent' }))
  expect(errors[0]).toMatchObject({ text, location: { line: 1, column } })
})

test.each([
  'a = { b() }',
  'super.a',
  '++a()',
  'const this = 1',
  'class A { constructor(private this: A) {} }',
  'enum A { B = await c }',
  'function a(...this) {}',
  'enum import { A }',
  'namespace A { export const b = yield c }',
  'function* a() { enum B { C = yield 1 } }',
  'static; export {}',
])('%j is an error in TypeScript too', async code => {
  expect(await getErrors(rbundle.transform(code, { loader: 'ts', logLevel: 'silent' }))).toHaveLength(1)
})

test.each([
  ['<a:b.c />', 4],
  ['<a></a:b . c>', 9],
])('%j is a syntax error', async (code, column) => {
  const errors = await getErrors(rbundle.transform(code, { loader: 'jsx', logLevel: 'silent' }))
  expect(errors).toMatchObject([{ text: 'Expected ">" but found "."', location: { column } }])
})

test.each([
  ['namespace a.if { export const b = 1 } a.if.b', 'ts'],
  ['[1].map((let) => let)[0]', 'js'],
])('%j, which uses a keyword as a name, can be transformed twice', (code, loader) => {
  const options = { loader, minifyWhitespace: true }
  expect(vm.runInNewContext(transform(transform(code, options), options))).toBe(1)
})

test('a colon in a comment before a JSX name is not a namespace separator', () => {
  expect(transform('<\n// see:\na.b />', { loader: 'jsx', jsx: 'preserve' })).toBe('<a.b />;\n')
})

test.each([
  ['a === NaN', 'equals-nan'],
  ['typeof a === "nul"', 'impossible-typeof'],
  ['!a in b', 'suspicious-boolean-not'],
  ['({ a: 1, a: 2 })', 'duplicate-object-key'],
  ['switch (a) { case 1: case 1: }', 'duplicate-case'],
  ['const a = 1; a = 2', 'assign-to-constant'],
])('%j produces a warning', (code, id) => {
  expect(rbundle.transformSync(code, { logLevel: 'silent' }).warnings.map(warning => warning.id)).toEqual([id])
})
