// Long and deeply nested code compiles, and code over a limit is a located error.
// Most tests run in a child process with a timeout and a heap limit.
'use strict'

const { runInNewContext } = require('node:vm')
const { PACKAGE_DIRECTORY, rbundle, runNode } = require('../support/index.js')

const evaluateInChildProcess = (code, options) =>
  runNode(['-e', `const rbundle = require(${JSON.stringify(PACKAGE_DIRECTORY)}); ${code}`], options).trim()

describe.each([
  ['with default options', {}],
  ['with minify, ES5 and a source map', { minify: true, target: 'es5', sourcemap: true }],
])('%s', (_, options) => {
  test.each([
    ['a sum of 100,000 terms', '"x = 1; result = x" + " + x".repeat(99_999)', 100_000],
    [
      '2,000 else-ifs',
      '"x = 1999;" + Array.from({ length: 2000 }, (_, i) => `if (x === ${i}) result = ${i}; else `).join("") + ";"',
      1999,
    ],
    ['2,000 chained calls', '"result = 0; const o = { f() { result++; return o } }; o" + ".f()".repeat(2000)', 2000],
    ['a line of 20 MB', '`result = [${`"${"é".repeat(500)}",`.repeat(20_000)}].length`', 20_000],
  ])('%s', (_, source, expected) => {
    expect(
      evaluateInChildProcess(
        `console.log((0, eval)(rbundle.transformSync(${source}, ${JSON.stringify(options)}).code + ';result'))`,
      ),
    ).toBe(String(expected))
  })
})

test.each([
  ['js', '"(".repeat(1e6) + "a" + ")".repeat(1e6)'],
  ['js', '"a => ".repeat(1e6) + "a"'],
  ['js', '"!".repeat(3e6) + "a"'],
  ['js', '"{".repeat(1e6)'],
  ['js', '"a" + "+a".repeat(1e6)'],
  ['ts', '"let a: " + "A<".repeat(1e6) + "B" + ">".repeat(1e6)'],
  ['jsx', '"<a>".repeat(1e6)'],
  ['json', '"[".repeat(1e6) + "]".repeat(1e6)'],
])('%s nested as %s is rejected by transform and transformSync', (loader, source) => {
  const output = evaluateInChildProcess(`
    const options = { loader: '${loader}', logLevel: 'silent' }
    const report = ({ errors: [error] }) => console.log(error.text, error.location.line)
    try { rbundle.transformSync(${source}, options) } catch (error) { report(error) }
    rbundle.transform(${source}, options).catch(report).then(() => console.log(rbundle.transformSync('a').code))`)
  expect(output).toBe('This code is nested too deeply 1\nThis code is nested too deeply 1\na;')
})

test.each([
  ['"x = " + "(a = ".repeat(60) + "1" + ") => 1".repeat(60)'],
  ['"x = " + "a ? (b) : ".repeat(60) + "c"'],
  ['"x = " + "f<T>((".repeat(60) + "1" + "))".repeat(60)'],
  ['"x = " + "async (a = ".repeat(60) + "1" + ")".repeat(60)'],
  ['"x = " + "<T>(a = ".repeat(60) + "1" + ")".repeat(60)'],
])('parsing the ambiguous %s terminates', source => {
  const output = evaluateInChildProcess(
    `rbundle.transform(${source}, { loader: 'ts', logLevel: 'silent' }).then(() => 'done', error => error.errors[0].text).then(console.log)`,
  )
  expect(output).toMatch(/^done$|too many ambiguous constructs/)
})

test.each([' /* next */\n'])(
  '200,000 else-ifs with %j after each else are printed unchanged within the timeout',
  separator => {
    const generateChain = separator =>
      `Array.from({ length: 200_000 }, (_, i) => \`if(x===v\${i})f();else\`).join(${JSON.stringify(separator)}) + " g();\\n"`
    expect(
      evaluateInChildProcess(
        `console.log(rbundle.transformSync(${generateChain(separator)}, { minifyWhitespace: true }).code === ${generateChain(' ')})`,
      ),
    ).toBe('true')
  },
)

test.each([
  ['js', '[', 'a', ']'],
  ['js', 'f(', 'a', ')'],
  ['js', 'x = function () { return ', 'a', '}'],
  ['js', 'if (a) { f(); ', 'g()', '}'],
  ['jsx', '<a>{', 'b', '}</a>'],
])('in %s, 10,000 levels of %j compile', (loader, opening, innermost, closing) => {
  const source = `${JSON.stringify(opening)}.repeat(10_000) + '${innermost}' + ${JSON.stringify(closing)}.repeat(10_000)`
  expect(
    evaluateInChildProcess(
      `console.log(rbundle.transformSync(${source}, { loader: '${loader}', minify: true }).code.length > 10_000)`,
    ),
  ).toBe('true')
})

test('50,000 private names in one class are minified', () => {
  const source =
    '`new class { ${Array.from({ length: 50_000 }, (_, i) => `#p${i} = ${i ? `this.#p${i - 1} + 1` : 1};`).join("")} last = this.#p49999 }().last`'
  expect(
    evaluateInChildProcess(
      `console.log(eval(rbundle.transformSync('var result = ' + ${source}, { minify: true }).code + ';result'))`,
    ),
  ).toBe('50000')
})

test.each(['js', 'ts', 'tsx'])('long else-if chains in %s keep their behaviour in every position', loader => {
  const generateChain = (count, createBody) =>
    Array.from({ length: count }, (_, index) => `if (x === ${index}) ${createBody(index)} else `).join('')
  const source = `
    class Keywords { else
      if (x) { return x } }
    const pick = (x, y = (x => { ${generateChain(300, index => `return ${index};`)} return -1 })(x)) => y
    const seen = []
    outer: for (const x of [0, 127, 128, 255, 299, 300]) {
      ${generateChain(300, index => (index === 255 ? 'continue outer;' : `{ if (x > 200) var big = x; else if (x) seen.push(-x) }`))} break
      seen.push(pick(x), big)
    }
    JSON.stringify([seen, new Keywords().if(1)])`
  const { code } = rbundle.transformSync(source, { loader })
  expect(runInNewContext(code)).toBe(runInNewContext(source))
})

test('a syntax error after five million binary operators is reported', () => {
  const source = '"a" + "+a".repeat(5e6) + ")"'
  expect(
    evaluateInChildProcess(
      `try { rbundle.transformSync(${source}, { logLevel: 'silent' }) } catch (error) { console.log(error.errors[0].location.column) }`,
    ),
  ).toBe('10000001')
})
