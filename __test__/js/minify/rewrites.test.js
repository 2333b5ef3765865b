// The JavaScript minifier: each rewrite, the behaviour that it must preserve, and identifier mangling.
'use strict'

const vm = require('node:vm')
const acorn = require('acorn')
const { createProject, rbundle } = require('../../support/index.js')

const minifyScript = (source, options) =>
  rbundle.transformSync(source, { minify: true, logLevel: 'silent', ...options }).code

/** Minifies the `body` of a function with the parameters `a`, `b` and `c`, without renaming identifiers. */
function minifyBody(body, options) {
  const code = minifyScript(`function f(a, b, c) { ${body} }`, {
    minify: false,
    minifySyntax: true,
    minifyWhitespace: true,
    ...options,
  })
  return code.trim().slice('function f(a,b,c){'.length, -1)
}

/** Runs `code`, and returns the lines that it passes to `log`, followed by the name of any error that it throws. */
function captureLog(code) {
  const lines = []
  try {
    vm.runInNewContext(code, { log: (...values) => void lines.push(values.map(String).join(' ')) })
  } catch (error) {
    lines.push(error.name)
  }
  return lines
}

describe('syntax', () => {
  test.each([
    ['if (a) b(); else c()', 'a?b():c()'],
    ['if (!a) b()', 'a||b()'],
    ['if (a) { if (b) c() }', 'a&&b&&c()'],
    ['if (a) return 1; else if (b) return 2; return 3', 'return a?1:b?2:3'],
    ['if (a) return; b(); c()', 'a||(b(),c())'],
    ['if (a) throw c; if (b) throw c', 'if(a||b)throw c'],
    ['a(); b(); return c', 'return a(),b(),c'],
    ['return a; b(); var x; function g() {}', 'return a'],
    ['while (true) { if (a()) break; b() }', 'for(;!a();)b()'],
    ['for (const x of a) { if (x) continue; b(x) }', 'for(let x of a)x||b(x)'],
    ['switch (a) { case 1: b(); break; case 2: b(); break; default: }', 'switch(a){case 1:case 2:b()}'],
    ['switch (a) { case 1: b(); case 2: default: c() }', 'switch(a){case 1:b();default:c()}'],
    ['try { a() } catch (error) {} finally {}', 'try{a()}catch{}'],
    ['unused: for (;;) a()', 'for(;;)a()'],
    ['const x = a(); const y = x.p; return y + 1', 'return a().p+1'],
    ['var x; x = a(); return x', 'return a()'],
    ['const x = a.p; x()', '(0,a.p)()'],
    ['const debug = false; if (debug) a(); return () => debug', 'return()=>!1'],
    ['function noop() {} noop(a(), b)', 'a()'],
    ['let x = a(); x = b()', 'a(),b()'],
    ['return [1 + 2 * 3, 1 / 3, 1 << 30, "a" + 1 + "b"]', 'return[7,1/3,1<<30,"a1b"]'],
    ['return `${"a"}${a}` + "b"', 'return`a${a}b`'],
    ['return "<".concat(a, ">")', 'return`<${a}>`'],
    ['return a === null || a === undefined', 'return a==null'],
    ['var t; return (t = a.p) === null || t === void 0 ? void 0 : t.q', 'return a.p?.q'],
    ['return a != null ? a : b', 'return a??b'],
    ['a = a + 1; b || (b = c); return [a, b]', 'return a+=1,b||=c,[a,b]'],
    ['this.p = this.p + a; this.q ?? (this.q = b)', 'this.p+=a,this.q??=b'],
    ['return typeof x === "undefined"', 'return typeof x>"u"'],
    ['return { "p": a["q"], ["1"]: a["2"], ["__proto__"]: b }', 'return{p:a.q,1:a[2],["__proto__"]:b}'],
    ['return a ? c(1) : c(2)', 'return c(a?1:2)'],
  ])('%s becomes %s', (body, expected) => {
    expect(minifyBody(body)).toBe(expected)
  })

  test('introduces no syntax that the target does not support', () => {
    const source = `function f(a, b) {
      try { a || (a = b) } catch (error) {}
      if (b != null) b.p()
      return [a == null ? b : a, a == null ? void 0 : a.p, "".concat(a, "b")]
    }`
    expect(() => acorn.parse(minifyScript(source, { target: 'es5' }), { ecmaVersion: 5 })).not.toThrow()
  })

  test('a function with one reference is inlined, unless keepNames is set', () => {
    const source = 'f(function (exports) { function main() { g() } h(); exports.main = main })'
    expect(minifyScript(source)).toMatch(/\.main=function\(\)/)
    expect(minifyScript(source, { keepNames: true })).toContain('"main"')
  })

  test('preserves a directive, and does not turn a string into one', () => {
    expect(minifyBody('"use strict"; a(); b()')).toBe('"use strict";a(),b()')
    expect(minifyBody('if (1) "use strict"; return this')).toBe('return this')
  })
})

describe('preserves the behaviour of', () => {
  const observerDeclaration =
    'const observer = { valueOf() { log("number") }, toString() { log("text") }, get p() { log("get") } };'
  test.each([
    [
      'conversions of unused values',
      `${observerDeclaration} +observer; observer * 2; \`\${observer}\`; observer == 1; observer.p; ({ [observer]: 1, ...observer })`,
    ],
    [
      'the order of conversions',
      `${observerDeclaration} log(observer + "a" + \`\${log("part")}\`, "".concat(observer, log("argument")))`,
    ],
    [
      'string order and parsing',
      'log("\\uFF5E" < "\\u{1F680}", +"inf", +"1e3", +" 1", "1" == 1, 1 / (0 * -1), (-1) ** Infinity)',
    ],
    ['defaults of an empty function', 'function f(a = log("default")) {} f(); f(1)'],
    [
      'the receiver of a call',
      'const o = { m() { log(this === o) } }; const m = o.m; m(); (1 ? o.m : 0)(); (o ? o.m : o.m)()',
    ],
    ['an indirect eval', 'var x = 1; const e = eval; log(e("typeof x"))'],
    ['a throwing instanceof', '1 instanceof 2'],
    ['a missing global', 'const x = missing; log(typeof x)'],
    ['a feature test', 'try { document; log("yes") } catch { log("no") }'],
    ['a var read by a function called early', 'f(); var x = 1; f(); function f() { log(x) }'],
    ['a const read by a function called early', 'f(); const x = 1; function f() { log(x) }'],
    ['a var in a branch', 'if (log()) { var x = 1 } log(x)'],
    ['a const that a case skips', 'switch (1) { case 0: const x = 1; case 1: log(x) }'],
    ['a loop variable read from the iterable', 'for (const x of [() => { x }]) x()'],
    ['a static member named prototype', 'class A { static ["prototype"]() {} }'],
    ['an assignment to a const', 'const x = 1; x = 2'],
    ['parameters that arguments aliases', '(function (a) { a = 2; log(arguments[0]) })(1)'],
    ['this before super', 'new (class extends Object { constructor() { this; super() } })()'],
    ['a function in a dead block', 'if (0) { function f() {} } log(f)'],
    [
      'a let that a hoisted function shares',
      '(function (a) { if (a) return; let x = log(); g(); function g() { log(x) } })()',
    ],
    [
      'names under eval',
      'const outer = 1; (function (e, t) { (local => log(eval("outer + e + t"), local))(4) })(2, 3)',
    ],
    ['names under with', 'let x = 1; out: with ({ x: 2 }) { log(x); break out }'],
    ['globals with short names', 'globalThis.e = globalThis.t = 1; ((x, y) => log(x, y, e, t))(2, 3)'],
    ['a parameter and its body', '(function (a, b = () => a) { let c = log(); log(a, b(), c, c) })(1)'],
  ])('%s', (_, body) => {
    const source = `(function () { ${body} })()`
    expect(captureLog(source)).not.toEqual([])
    expect(captureLog(minifyScript(source))).toEqual(captureLog(source))
  })

  test('named exports that Node detects in module.exports', async () => {
    const project = createProject({
      'lib.js': 'function a() { return 1 } const b = 2, c = [3]; module.exports = { a, b, c }',
      'main.mjs': 'import { a, b, c } from "./out.cjs"; console.log(a(), b, c)',
    })
    await project.build({ minify: true, platform: 'node', outfile: 'out.cjs' })
    expect(project.runFile('main.mjs')).toBe('1 2 [ 3 ]\n')
  })

  test('names of functions under keepNames', () => {
    const source =
      '(function () { const f = () => {}; log(f.name, (function g() {}).name); let h; log((h = class {}).name) })()'
    expect(captureLog(minifyScript(source, { keepNames: true }))).toEqual(['f g', 'h'])
  })
})

describe('mangled names', () => {
  test('are reused in sibling functions', () => {
    const [first, second] = minifyScript('f(function (a, b) { return a + b }, function (x, y) { return x + y })').match(
      /function.*?}/g,
    )
    expect(first).toBe(second)
  })

  test('are capitalized for components in preserved JSX', () => {
    expect(minifyScript('f(Item => <Item />)', { loader: 'jsx', jsx: 'preserve' })).toMatch(/<[^a-z]\s*\/>/)
  })

  test('are distinct, and never reserved words, in a scope with 5,000 bindings', () => {
    const names = Array.from({ length: 5000 }, (_, index) => `name${index}`)
    const source = `(function () { let ${names.map((name, index) => `${name} = [${index}]`)}; log((local => [local, ${names}])(0)) })()`
    expect(captureLog(minifyScript(source))).toEqual(captureLog(source))
  })

  test('are distinct in scopes that are deeply nested', () => {
    const names = Array.from({ length: 200 }, (_, index) => `name${index}`)
    const source = `log((${names.map(name => `${name} => `).join('')}[${names}])${names.map((_, index) => `(${index})`).join('')})`
    expect(captureLog(minifyScript(source))).toEqual(captureLog(source))
  })
})

describe('long statement lists do not become expressions that overflow the stack', () => {
  const generateLines = createLine => Array.from({ length: 20_000 }, (_, index) => createLine(index)).join('\n')
  test.each([
    ['returns', `${generateLines(index => `if (v0 === ${index}) return ${index * 2};`)} return 0`],
    ['early exits', generateLines(index => `if (v0 === ${index}) return; v0 += 0.5;`)],
    ['single uses', `${generateLines(index => `const v${index + 1} = Math.abs(v${index});`)} return v20000`],
  ])('%s', (_, body) => {
    const source = `log((function (v0) { ${body} })(19999))`
    expect(captureLog(minifyScript(source))).toEqual(captureLog(source))
  })
})
