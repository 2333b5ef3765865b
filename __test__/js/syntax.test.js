// The front end: early errors, annotations, comments, and syntax that the converter rewrites.
'use strict'

const vm = require('node:vm')
const { getErrors, createProject, createRandom, rbundle } = require('../support/index.js')

const transform = (code, options) => rbundle.transformSync(code, { logLevel: 'silent', ...options }).code

/** Runs `code`, and returns the values that it passes to `log`. */
function runScript(code) {
  const values = []
  vm.runInNewContext(code, { log: value => (values.push(value), { value, log: next => values.push(next) }) })
  return values
}

test.each([
  'with (a) {}',
  '010',
  '"\\01"',
  'a("\\8")',
  'var package',
  'static: ;',
  'eval = 1',
  '[arguments] = a',
  'function eval() {}',
  'for (var a = 1 in b);',
])('%j is an error only in strict code', async code => {
  expect(transform(code)).toEqual(expect.any(String))
  for (const strictCode of [
    `"use strict"; ${code}`,
    `${code}; export {}`,
    `class A { m() { ${code} } }`,
    `function f() { 'use strict'; ${code} }`,
  ]) {
    const [error] = await getErrors(rbundle.transform(strictCode, { logLevel: 'silent' }))
    expect(error.text).toMatch(/cannot be used in strict mode$/)
  }
})

test.each([
  [
    'function f(a = 1) { "use strict" }',
    'Cannot use a "use strict" directive in a function with a non-simple parameter list',
  ],
  ['function* f(a = yield) {}', 'Cannot use a "yield" expression here'],
  ['function f() { await a }', '"await" can only be used inside an "async" function'],
  ['class A { a = () => arguments }', 'Cannot access "arguments" here'],
  ['class A { static { return } }', 'A return statement cannot be used here'],
  ['class A { constructor() {} constructor() {} }', 'Classes cannot contain more than one constructor'],
  ['switch (a) { default: default: }', 'Multiple default clauses are not allowed'],
  ['for (let a = 1 of b);', 'for-of loop variables cannot have an initializer'],
  ['a: a: ;', 'Duplicate label "a"'],
  ['{ import "a" }', 'Unexpected "import"'],
  ['import "a" with { type: "b", "type": "c" }', 'Duplicate import attribute "type"'],
  ['return; export {}', 'Top-level return cannot be used inside an ECMAScript module'],
])('%j is an error', async (code, text) => {
  expect(await getErrors(rbundle.transform(code, { logLevel: 'silent' }))).toMatchObject([{ text }])
})

test.each([
  ['/* @__PURE__ */ log(1); log(2)', [2]],
  ['/* #__PURE__ */ (log(1))', []],
  ['// @__PURE__\n/* other */ log(1)', []],
  ['/* @__PURE__ */ log(1), log(2)', [2]],
  ['/* @__PURE__ */ log(1).value', [1]],
  ['/* @__PURE__ */ (log(1), log(2))', [1, 2]],
  ['(/* @__PURE__ */ log(1)).log(2)', [1, 2]],
  ['/* @__PURE__ */ log(1); var a = /\\s*/\nlog(2)', [2]],
  ['var a = `\n// @__PURE__ `\nlog(1)', [1]],
  ['/* @__PURE__X */ log(1)', [1]],
  ['(() => { /* @__NO_SIDE_EFFECTS__ */ const a = () => log(1), b = () => log(2); a(); b() })()', [2]],
])('minified, %j logs %j', (code, expected) => {
  expect(runScript(transform(code, { minifySyntax: true }))).toEqual(expected)
  expect(runScript(transform(code, { minifySyntax: true, ignoreAnnotations: true }))).toEqual(runScript(code))
})

test.each([1, 2, 3, 4, 5])('only calls directly after an annotation comment are dropped (seed %i)', seed => {
  const random = createRandom(seed)
  const nonAnnotations = [
    'a = "/* @__PURE__ */"\n',
    'a = /\\/*@__PURE__*/\n',
    'a = `\n// @__PURE__`\n',
    '/* @__PURE__ */ 0\n',
    '// plain\n',
  ]
  const annotations = ['/* @__PURE__ */', '/*#__PURE__*/\n', '// @__PURE__\n', '/** a\n * @__PURE__ */ /* b */']
  const isDropped = Array.from({ length: 100 }, () => random.nextBoolean(0.3))
  const code = isDropped
    .map((shouldDrop, index) => `${random.pick(shouldDrop ? annotations : nonAnnotations)} log(${index});`)
    .join('')
  expect(runScript(transform(code, { minifySyntax: true }))).toEqual(
    [...isDropped.keys()].filter(index => !isDropped[index]),
  )
})

test('comment syntax in a template literal is neither a pragma nor a legal comment', () => {
  const code = 'a = `\n/** @jsx h */ /*! legal */\n//# sourceMappingURL=data:,`; <b />'
  const result = rbundle.transformSync(code, { loader: 'jsx', legalComments: 'external', sourcemap: true })
  expect(result.code).toContain('React.createElement("b"')
  expect(result.legalComments).toBeFalsy()
})

test.each([
  '/*! kept */ @a export class B {}',
  'class A { b() {} /*! kept */ }',
  '/*! kept */ interface A {} f()',
  'switch (a) { case 1: b(); /*! kept */ case 2: c() }',
  '"use strict"; /*! kept */',
])('the legal comment in %j is kept', code => {
  expect(transform(code, { loader: 'ts' })).toContain('/*! kept */')
})

test('JSX decodes only XHTML entities, and normalizes CRLF to LF', () => {
  const code =
    '/* @jsx h */ h = (tag, props, text) => [props.b, text]; <a b="&lt;\r\n&#x41;\\n">\r\n &nbsp;&#66;&plus; &\r\n c</a>'
  expect([...vm.runInNewContext(transform(code, { loader: 'jsx' }))]).toEqual(['<\nA\\n', '\u00a0B&plus; & c'])
})

test('jsxDev counts columns in UTF-16 code units', () => {
  const code = transform('x = <a>é😀<b />\n😀<c /><d /></a>', { loader: 'jsx', jsx: 'automatic', jsxDev: true })
  const positions = [...code.matchAll(/lineNumber: (\d+),\s+columnNumber: (\d+)/g)].map(
    ([, line, column]) => `${line}:${column}`,
  )
  expect(positions).toEqual(['1:11', '2:3', '2:8', '1:5'])
})

test('await before a parenthesis is the operator, unless the file is only valid as a script', () => {
  expect(transform('await (a)')).toBe('await a;\n')
  expect(transform('var await; await (a)')).toBe('var await;\nawait(a);\n')
})

test.each([
  'log(delete (0 / 0)); log(delete (1 / 0))',
  'log(function arguments(a) { a = 0; return arguments[0] }(7))',
  'log(function (a) { var arguments; a = 0; return arguments[0] }(7))',
  'log(function () { ("use strict"); return typeof this }())',
])('minification preserves the behaviour of %j', code => {
  expect(runScript(transform(code, { minify: true }))).toEqual(runScript(code))
})

test.each([
  ['ns[key]', []],
  ['ns["missing"]', ['import-is-undefined']],
])('minifying %s produces the warnings %j', async (access, expected) => {
  const project = createProject({
    'main.js': `import * as ns from './a.js'; const key = 'missing'; console.log(${access})`,
    'a.js': 'export let a',
  })
  const { warnings } = await rbundle.build(project.createOptions({ write: false, minify: true }))
  expect(warnings.map(warning => warning.id)).toEqual(expected)
})

test('a comment in an import statement is neither a brace nor a keyword', () => {
  expect(transform('import /* { */ "a"; import /* a */ {} from "b"', { loader: 'ts' })).toBe('import "a";\n')
  expect(transform('import /* { */ "a"; import /* a */ {} from "b"')).toBe('import "a";\nimport {} from "b";\n')
  expect(transform('import a from "a" /* with */ assert { type: "json" }')).toContain('assert {')
})
