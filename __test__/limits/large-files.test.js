// A very large file is converted, minified and printed on several threads. The output must equal that of one thread.
'use strict'

const { PACKAGE_DIRECTORY, createProject, createRandom, rbundle, runNode } = require('../support/index.js')

const PADDING = `"${'padding '.repeat(60)}"`

/** Each statement adds `n` to `total`. Some contain code in strings and comments, and some depend on their context. */
const STATEMENT_TEMPLATES = [
  n => `function f${n}() { ${PADDING}.length; return ${n} }\ntotal += f${n}();`,
  n => `var v${n} = { a_: ${n}, b: ${PADDING} }\nconst c${n} = v${n}.a_;\ntotal += c${n}`,
  n => `class C${n} { #p = ${n}; m() { var a = ${PADDING}; const b = this.#p; return b } };\ntotal += new C${n}().m();`,
  n => `/*! legal ${n} */\nl${n}: for (const x of [${PADDING}]) { total += ${n}; break l${n} }`,
  n => `let t${n} = \`;\nfunction g() { total = NaN };\nvar h = \${${PADDING}};\n\`; total += ${n};`,
  n => `/* ; var a = \`; function g() { ${PADDING} } */ total += require('./one.js') * ${n};`,
  n => `if (!${PADDING}) total = NaN; else if (total >= 0) total += constants.unit.one * ${n};`,
]

function generateStatements(count, createRareStatement) {
  const random = createRandom(count)
  return Array.from({ length: count }, (_, n) =>
    (n % 1500 === 1499 ? createRareStatement : random.pick(STATEMENT_TEMPLATES))(n),
  ).join('\n')
}

const STATEMENT_COUNT = 5500
const EXPECTED_STDOUT = `${(STATEMENT_COUNT * (STATEMENT_COUNT - 1)) / 2}\n`
const IMPORT = "import * as constants from './constants.js'; let total = 0;\n"
const REQUIRE = "const constants = require('./constants.js'); let total = 0;\n"
const PRINT = '\nconsole.log(total)'

const SOURCE_GENERATORS = {
  'a sloppy script': () =>
    REQUIRE +
    generateStatements(STATEMENT_COUNT, n => `var await = x => x; total += await (0${n.toString(8)});`) +
    PRINT,
  'an async function': () =>
    `${IMPORT}(async () => {${generateStatements(STATEMENT_COUNT, n => `total += await (Promise.resolve(${n}));`)}${PRINT}})()`,
  'a generator': () =>
    `${IMPORT}for (const n of function* () {${generateStatements(STATEMENT_COUNT, n => `yield [${n}][0];`)}}()) total += n${PRINT}`,
  'a method': () =>
    `${IMPORT}new class { constructor() {${generateStatements(STATEMENT_COUNT, n => `total += new.target ? ${n} : 0;`)}} }${PRINT}`,
}

function buildWithThreads(project, options, threadCount) {
  const code = `try { require(${JSON.stringify(PACKAGE_DIRECTORY)}).buildSync({ ...${JSON.stringify(project.createOptions(options))}, mangleProps: /_$/ }) }
    catch ({ errors }) { console.log(errors.map(({ text, location }) => location.line + ': ' + text).join()) }`
  return runNode(['-e', code], { env: { ...process.env, RAYON_NUM_THREADS: String(threadCount) } })
}

const createProjectWithMain = main =>
  createProject({ 'main.js': main, 'one.js': 'module.exports = 1', 'constants.js': 'export const unit = { one: 1 }' })

test.each(Object.keys(SOURCE_GENERATORS).map((description, index) => [description, index % 2 === 0]))(
  '%s has the same output with one thread and with two (minify: %s)',
  (description, minify) => {
    const project = createProjectWithMain(SOURCE_GENERATORS[description]())
    const [serial, parallel] = [1, 2].map(threadCount => {
      expect(
        buildWithThreads(
          project,
          { outfile: 'out.cjs', platform: 'node', sourcemap: true, legalComments: 'inline', minify },
          threadCount,
        ),
      ).toBe('')
      return project.readFile('out.cjs') + project.readFile('out.cjs.map')
    })
    expect(parallel === serial).toBe(true)
    expect(project.runFile('out.cjs')).toBe(EXPECTED_STDOUT)
  },
)

test('functions that are minified on different threads agree on their outer variables', () => {
  const createDeclaration = n => `function f${n}(a) {
    if (debugging) once = dropped(${PADDING});
    ${n === 4000 ? 'a += once; late = 0;' : ''}
    for (const b of [${PADDING}]) { let c = a + late; return b && c }
  }`
  const indices = Array.from({ length: STATEMENT_COUNT }, (_, n) => n)
  const project = createProjectWithMain(`console.log((function () {
    const debugging = false; let once = 7, late = 1, total = 0;
    function dropped() { return 'DROPPED' }
    ${indices.map(createDeclaration).join('\n')}
    ${indices.map(n => `total += f${n}(${n});`).join('')}
    return total
  })())`)
  const [serial, parallel] = [1, 2].map(threadCount => {
    expect(buildWithThreads(project, { outfile: 'out.cjs', minify: true }, threadCount)).toBe('')
    return project.readFile('out.cjs')
  })
  expect(parallel === serial).toBe(true)
  expect(parallel.includes('DROPPED')).toBe(false)
  expect(project.runFile('out.cjs')).toBe(project.runFile('main.js'))
})

test('a source map that two threads write equals the one returned with write: false', async () => {
  const project = createProjectWithMain(REQUIRE + generateStatements(STATEMENT_COUNT, () => '"é😀\\t\\\\";'))
  const options = project.createOptions({ outfile: 'out.cjs', sourcemap: true })
  await rbundle.build({ ...options, write: true })
  const { outputFiles } = await rbundle.build({ ...options, write: false })
  expect(project.readFile('out.cjs.map') === outputFiles[0].text).toBe(true)
  expect(JSON.parse(outputFiles[0].text).sourcesContent.includes(project.readFile('main.js'))).toBe(true)
})

test.each([
  ['a syntax error', '', 'var a = );', ''],
  ['arguments in a static block', 'class A { static {', 'arguments;', '} }'],
  ['await in a plain function', 'export function f() {', 'await g();', '}'],
  ['a label nested in a label of the same name', 'a: {', 'a: g();', '}'],
])('%s near the end of a large file is reported as with one thread', (_, before, invalidCode, after) => {
  const generatePadding = count => Array.from({ length: count }, () => `var a = ${PADDING};\n`).join('')
  const project = createProjectWithMain(before + generatePadding(4000) + invalidCode + generatePadding(1000) + after)
  const [serial, parallel] = [1, 2].map(threadCount => buildWithThreads(project, { write: false }, threadCount))
  expect(serial).toMatch(/^4001: /)
  expect(parallel).toBe(serial)
})
