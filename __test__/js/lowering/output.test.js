// Lowering: random programs, the shape of the output, and errors. Fixed programs are in cases/lowering.
'use strict'

const { SourceMap } = require('node:module')
const { generateProgram } = require('./random-program.js')
const { expectSameBehaviour, lowerScript } = require('./support.js')
const { traceScript } = require('../../support/scripts.js')
const { PACKAGE_DIRECTORY, getErrors, createProject, createRandom, rbundle } = require('../../support/index.js')

test.each(['function*', 'async function', 'async function*'])('random programs in a %s behave the same', kind => {
  for (let seed = 0; seed < Number(process.env.LOWERING_SEEDS ?? 25); seed++) {
    expectSameBehaviour(generateProgram(createRandom(seed), kind), [{ target: 'es5' }, { target: 'es2015' }])
  }
})

describe('output', () => {
  test('contains each used helper once, and no other', async () => {
    const project = createProject({
      'main.js': `import { a } from './a.js'; export async function b() { await a() }`,
      'a.js': 'export async function a() { await 1 }',
    })
    const text = await project.buildToString({ target: 'es2016', format: 'esm' })
    expect(text.match(/function __\w+/g).sort()).toEqual(['function __async', 'function __deferred', 'function __wait'])
  })

  test.each(['es5', 'es2020'])('omits unused classes in %s', async target => {
    const project = createProject({
      'main.js': `import { Used } from './lib.js'; console.log(Used)`,
      'lib.js': `export class Used {} export class Unused extends Used { static x = 1; #y; [Symbol.iterator]() {} }
        export const Other = class { static z = 2 }; export class Loud { static x = console.log('kept') }`,
    })
    const text = await project.buildToString({ target })
    expect(text).not.toMatch(/Unused|Other|WeakMap/)
    expect(text).toContain('kept')
  })

  test('keeps the form of async functions that Vitest matches', () => {
    const code = lowerScript(
      'async function f() {} g(async () => {}, async ({ page }) => {}, async function ({ page }) {})',
      { target: 'es2016' },
    )
    expect(code.match(/__async\(\w+, \S+, function\*/g)).toEqual([
      '__async(this, null, function*',
      '__async(null, null, function*',
      '__async(null, [_0], function*',
      '__async(this, arguments, function*',
    ])
  })

  test('is unchanged if the target supports the syntax', () => {
    const source = 'class A {\n  x = a?.b ?? 2 ** 3;\n}\n'
    expect(lowerScript(source, { target: 'es2022' })).toBe(source)
  })

  test('has no helper that Vite would mistake for a library wrapper', async () => {
    const options = {
      absWorkingDir: PACKAGE_DIRECTORY,
      entryPoints: ['src/runtime/index.js'],
      format: 'esm',
      minify: true,
    }
    const text = await createProject().buildToString(options)
    expect(text).toContain('as __async')
    expect(text).not.toContain('(function(')
  })

  test('lowers export * as to an import and an export', () => {
    expect(lowerScript('export * as all from "a"', { target: 'esnext', supported: { 'export-star-as': false } })).toBe(
      'import * as _a from "a";\nexport { _a as all };\n',
    )
  })

  test('can import its helpers from rbundle/helpers', () => {
    const source = 'class A extends Array { static all = [...new Set([1])] }; (async () => console.log(await A.all))()'
    const project = createProject({ 'node_modules/rbundle': { symlink: PACKAGE_DIRECTORY } })
    for (const [format, file] of [
      ['esm', 'main.mjs'],
      ['cjs', 'main.cjs'],
    ]) {
      const { code } = rbundle.transformSync(source, { target: 'es5', format, helpers: 'external' })
      expect(code).not.toContain('function __async')
      project.writeFiles({ [file]: code })
      expect(project.runFile(file)).toBe('[ 1 ]\n')
    }
  })

  test('maps lowered code back to its source', () => {
    const { code, map } = rbundle.transformSync('class A {\n  async run() {\n    await marker()\n  }\n}', {
      target: 'es5',
      sourcemap: true,
    })
    const lines = code.split('\n')
    const line = lines.findIndex(text => text.includes('marker'))
    expect(new SourceMap(JSON.parse(map)).findEntry(line, lines[line].indexOf('marker'))).toMatchObject({
      originalLine: 2,
      originalColumn: 10,
    })
  })
})

test('long expressions are lowered', () => {
  const generateSum = count => Array.from({ length: count }, () => '1 * x').join(' + ')
  const code = lowerScript(`function* f(x) { return (yield) + ${generateSum(100_000)} } x${'?.y'.repeat(20_000)}`, {
    target: 'ie11',
  })
  expect(code).not.toMatch(/function\*|\?\./)
  expect(
    traceScript(
      lowerScript(`function* f(x) { return ${generateSum(500)} + (yield) } const g = f(1); g.next(); log(g.next(1))`, {
        target: 'es5',
      }),
    ),
  ).toEqual(['{"value":501,"done":true}'])
})

test.each([
  ['import defer * as a from "a"', 'Deferred imports are not available', 0],
  ['let a; export { a as "a b" }', 'Strings as import and export names are not available', 21],
  ['x = 𐀀', 'cannot be written', 4],
  ['function* f() { return <a b={yield} /> }', 'in preserved JSX', 23],
])('%s is a located error', async (source, text, column) => {
  const errors = await getErrors(
    rbundle.transform(source, { target: 'es5', loader: 'jsx', jsx: 'preserve', logLevel: 'silent' }),
  )
  expect(errors).toMatchObject([{ text: expect.stringContaining(text), location: { line: 1, column } }])
})

test('a bigint literal becomes a BigInt call, with a warning', () => {
  const { code, warnings } = rbundle.transformSync('x = 0x10n', { target: 'es2019', logLevel: 'silent' })
  expect(code).toBe('x = /* @__PURE__ */ BigInt("16");\n')
  expect(warnings).toMatchObject([{ id: 'bigint', location: { column: 4 } }])
})
