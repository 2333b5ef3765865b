// `rbundle/jest`, under a real Jest.
'use strict'

const vm = require('node:vm')
const { createTransformer } = require('../../lib/jest/index.js')
const { findUncoveredLines, runJest } = require('./run.js')
const { createConsumer, createPackageFiles } = require('../support/consumer.js')
const { createProject } = require('../support/index.js')

const packages = ['react', 'react-dom']
const transform = { '\\.[jt]sx?$': 'rbundle/jest' }

const getCoverageFlags = provider => ['--coverage', '--coverageReporters=json', `--coverageProvider=${provider}`]
/** The `if` on line 9 of `money.ts` throws on line 10. V8 counts by lines, and the next one closes the block. */
const UNCOVERED = { babel: [9, 10], v8: [9, 10, 11] }

const FAILING = `import { format } from './money'
  interface Gone {
    lines: number
  }
  test('fails', () => {
    format({ amount: -1, currency: 'EUR' })
  })`

describe.each(['babel', 'v8'])('with %s coverage', provider => {
  test('the example passes as CommonJS', () => {
    const app = createConsumer({ example: 'jest', packages })
    const report = runJest(app, getCoverageFlags(provider))
    expect(report).toMatchObject({ failures: '', numPassedTests: 2 })
    expect(findUncoveredLines(report, app.resolvePath('src/money.ts'))).toEqual(UNCOVERED[provider])
    expect(findUncoveredLines(report, app.resolvePath('src/Price.tsx'))).toEqual([])
    const { f, b } = report.coverageMap[app.resolvePath('src/Price.tsx')]
    expect(Object.values(f)).toEqual([2])
    expect(Object.values(b).flat()).not.toContain(0)
  })

  test('the example runs as ES modules', () => {
    const files = {
      'jest.config.js': `module.exports = ${JSON.stringify({ transform, extensionsToTreatAsEsm: ['.ts', '.tsx'] })}`,
      'src/Price.test.tsx': `import { jest } from '@jest/globals'
        import { renderToStaticMarkup } from 'react-dom/server'
        const rates = { of: (): number => 1 }
        jest.unstable_mockModule('./rates', () => ({ rateOf: () => rates.of() }))
        const { Price } = await import('./Price')
        test('mocks and spies', () => {
          jest.spyOn(rates, 'of').mockReturnValue(3)
          expect(renderToStaticMarkup(<Price amount={2} currency="EUR" />)).toBe('<b>6.00 EUR</b>')
          expect([typeof require, import.meta.url]).toEqual(['undefined', expect.stringMatching(/Price.test.tsx$/)])
        })`,
    }
    const app = createConsumer({ example: 'jest', packages, files })
    const report = runJest(app, getCoverageFlags(provider), ['--experimental-vm-modules'])
    expect(report).toMatchObject({ failures: '', numPassedTests: 1 })
    expect(findUncoveredLines(report, app.resolvePath('src/money.ts'))).toEqual(UNCOVERED[provider])
  })

  test('stack traces and inline snapshots use the lines of the source', () => {
    const snapshot =
      'type Gone = {\n  lines: 3\n}\ntest("writes", () => {\n  expect(1 as number).toMatchInlineSnapshot()\n})\n'
    const app = createConsumer({ example: 'jest', files: { 'src/a.test.ts': FAILING, 'src/b.test.ts': snapshot } })
    const { failures } = runJest(app, [...getCoverageFlags(provider), 'a.test', 'b.test'])
    expect(failures).toMatch(/money\.ts:10:11\)[^]*a\.test\.ts:6:/)
    expect(app.readFile('src/b.test.ts')).toContain('expect(1 as number).toMatchInlineSnapshot(`1`)')
  })
})

test('mocks are hoisted, and exports can be spied on', () => {
  const files = {
    'package.json': JSON.stringify({ jest: { transform } }),
    'lib.ts':
      'export const one = () => 1; export default function two() { return 2 }; export let count = 0; export const bump = () => ++count',
    'barrel.ts': "export * from './lib'; export { default as two } from './lib'",
    'user.ts': `import two, { one } from './lib'; import * as barrel from './barrel'; import { hostname } from 'node:os'
      export const direct = () => one() + two(), indirect = () => barrel.one() + barrel.two(), host = () => hostname()`,
    'spies.test.ts': `import * as os from 'node:os'; import * as lib from './lib'; import * as barrel from './barrel'; import * as user from './user'
      afterEach(() => { jest.restoreAllMocks(); expect([user.direct(), user.indirect()]).toEqual([3, 3]) })
      test('named and default', () => {
        jest.spyOn(lib, 'one').mockReturnValue(10)
        jest.spyOn(lib, 'default').mockReturnValue(20)
        expect([user.direct(), user.indirect()]).toEqual([30, 30])
      })
      test('re-exports', () => {
        jest.spyOn(barrel, 'one').mockReturnValue(10)
        jest.spyOn(barrel, 'two').mockReturnValue(20)
        expect([user.direct(), user.indirect()]).toEqual([3, 30])
      })
      test('CommonJS', () => {
        jest.spyOn(os, 'hostname').mockReturnValue('spied')
        expect(user.host()).toBe('spied')
      })
      test('import()', async () => {
        jest.spyOn(await import('./lib'), 'one').mockReturnValue(10)
        expect(user.direct()).toBe(12)
      })
      test('live bindings', () => expect([lib.bump(), lib.count]).toEqual([1, 1]))`,
    'automock.test.ts': `import { jest as j } from '@jest/globals'; import { one } from './lib'
      j.mock('./lib')
      test('automock', () => expect([j.isMockFunction(one), one()]).toEqual([true, undefined]))`,
    'partial.test.ts': `import { direct } from './user'
      const amount = 40
      jest.mock('./lib', () => ({ __esModule: true, ...jest.requireActual('./lib'), one: () => amount }))
      test('partial', () => expect(direct()).toBe(42))`,
    'constant.test.ts': `import { count } from './lib'
      const amount = 40
      jest.mock('./lib', () => ({ count: amount }))
      test('a constant that the factory reads at once', () => expect(count).toBe(40))`,
    'require.test.js': `const { one } = require('./lib')
      jest.mock('./lib', () => ({ one: () => 5 }))
      test('require', () => expect(one()).toBe(5))`,
  }
  expect(runJest(createConsumer({ files }))).toMatchObject({ failures: '', numPassedTests: 9 })
})

describe('the transformer', () => {
  const jestOptions = app => ({
    config: { rootDir: app.directory },
    configString: '',
    instrument: false,
    supportsStaticESM: false,
  })
  const compileFile = (app, file, options) =>
    createTransformer(options).process('<a />', app.resolvePath(file), jestOptions(app)).code

  test('follows the tsconfig of each file', () => {
    const app = createProject({
      'base.json': '\ufeff{ /* shared */ "compilerOptions": { "jsx": "react", "jsxFactory": "h", }, }',
      'a/tsconfig.json': '{ "extends": "../base.json" }',
      'b/tsconfig.json': '{ "files": [], "references": [{ "path": "./app.json" }] }',
      'b/app.json': '{ "include": ["src"], "compilerOptions": { "jsx": "react-jsx", "jsxImportSource": "preact" } }',
      'b/src/x.tsx': '',
      'a/node_modules/p/x.jsx': '',
      'c/tsconfig.json': '{ "compilerOptions": { "jsx": "preserve" } }',
    })
    expect(compileFile(app, 'a/deep/x.tsx')).toContain('h("a"')
    expect(compileFile(app, 'b/src/x.tsx')).toContain('"preact/jsx-runtime"')
    for (const file of ['c/x.tsx', 'x.js', 'a/node_modules/p/x.jsx'])
      expect(compileFile(app, file)).toContain('"react/jsx-runtime"')
    expect(compileFile(app, 'c/x.tsx', { tsconfig: 'base.json' })).toContain('h("a"')
  })

  test('has a cache key that covers all that the output depends on', () => {
    const app = createProject({ 'tsconfig.json': '{ "extends": "./base.json" }', 'base.json': '{}' })
    const getKey = ({ source = 'a', file = 'a.ts', options, jest } = {}) =>
      createTransformer(options).getCacheKey(source, app.resolvePath(file), { ...jestOptions(app), ...jest })
    expect(getKey()).toBe(getKey())
    const keys = [
      {},
      { source: 'b' },
      { file: 'b.ts' },
      { options: { mangleProps: /a/ } },
      { options: { mangleProps: /b/ } },
      { jest: { instrument: true } },
      { jest: { supportsStaticESM: true } },
      { jest: { supportsDynamicImport: true } },
    ].map(getKey)
    app.writeFiles({ 'base.json': '{ "compilerOptions": { "experimentalDecorators": true } }' })
    expect(new Set([...keys, getKey()]).size).toBe(keys.length + 1)
  })

  test.each([
    ['5.9.3', {}, 'String'],
    ['5.9.3', { strictNullChecks: true }, 'Object'],
    ['6.0.3', {}, 'Object'],
  ])('with TypeScript %s and %j, the metadata of a nullable string is %s', (version, options, expected) => {
    const app = createProject({
      ...createPackageFiles('typescript', {}, { version }),
      'tsconfig.json': JSON.stringify({
        compilerOptions: { experimentalDecorators: true, emitDecoratorMetadata: true, ...options },
      }),
    })
    const { code } = createTransformer().process(
      'class A { @field a: string | null }',
      app.resolvePath('a.ts'),
      jestOptions(app),
    )
    const metadata = jest.fn()
    vm.runInNewContext(code, { field() {}, Reflect: { metadata } })
    expect(metadata.mock.calls[0][1].name).toBe(expected)
  })

  test('sees an edit of tsconfig in the next test file', () => {
    const app = createProject({ 'tsconfig.json': '{}' })
    const transformer = createTransformer()
    const compileInNewTestFile = () =>
      transformer.process('<a />', app.resolvePath('a.tsx'), { ...jestOptions(app), cacheFS: new Map() }).code
    expect(compileInNewTestFile()).toContain('jsx-runtime')
    app.writeFiles({ 'tsconfig.json': '{ "compilerOptions": { "jsx": "react" } }' })
    expect(compileInNewTestFile()).toContain('React.createElement')
  })

  test('explains errors', () => {
    const app = createProject()
    expect(() => createTransformer().process('\nlet x: = 1', app.resolvePath('a.ts'), jestOptions(app))).toThrow(
      /a\.ts:2:7[^]*let x: = 1/,
    )
    expect(() => compileFile(app, 'a.tsx', { minfy: true })).toThrow('"minfy"')
    expect(() => createTransformer({ compatibility: 'swc' })).toThrow('must be "ts-jest", not "swc"')
    expect(() => compileFile(createProject({ 'tsconfig.json': '{ nope' }), 'a.tsx')).toThrow(/tsconfig\.json:1:/)
    expect(() => createTransformer({ format: 'esm' })).toThrow('sets "format" itself')
  })
})
