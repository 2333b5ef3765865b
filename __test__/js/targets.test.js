// The `target` and `supported` options.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { PACKAGE_DIRECTORY, getErrors, rbundle } = require('../support/index.js')

const isPreserved = (source, options) => rbundle.transformSync(source, options).code === source

test.each([
  ['a ?? b;\n', 'es2019', 'es2020'],
  ['a ?? b;\n', 'chrome79', 'chrome80'],
  ['a ?? b;\n', 'safari13', 'safari13.1'],
  ['a ??= b;\n', 'node14.21.3', 'node15.0.0-nightly1'],
  ['a ?? b;\n', ['es2020', 'firefox71'], ['es2020', 'firefox72', 'ios14']],
  ['a ?? b;\n', ['chrome100', 'chrome79'], 'ESNext'],
  ['a?.(...b, 2);\n', 'node16.8', 'node16.9'],
  ['a?.(...b, 2);\n', 'node14', 'node18'],
  ['a?.b;\n', 'chrome90', 'chrome91'],
  ['x = /(?i:a)/;\n', 'es2024', 'es2025'],
  ['x = /(?-i:a)/i;\n', 'safari18', 'safari26'],
  ['x = /(?<a>b)|(?<a>c)/;\n', 'es2024', 'es2026'],
  ['x = /(?<a>b)|(?<\\u0061>c)/;\n', 'node22', 'node23'],
  ['x = /(?<a>b)(?<b>[(?i:(?<a>])\\(?i:/;\n', 'es2017', 'es2018'],
  ['let a;\n', 'ie11', 'es6'],
  ['let a;\n', 'hermes0.12', 'deno1'],
])('%j is lowered for %j and kept for %j', (source, olderTarget, newerTarget) => {
  expect([isPreserved(source, { target: olderTarget }), isPreserved(source, { target: newerTarget })]).toEqual([
    false,
    true,
  ])
})

test('the table was generated from the installed versions of its sources (else run scripts/generate-compat.js)', () => {
  const readText = file => fs.readFileSync(path.join(PACKAGE_DIRECTORY, file), 'utf8')
  for (const name of ['@mdn/browser-compat-data', 'esbuild']) {
    expect(readText('src/options/target/compat.rs')).toContain(
      `${name} ${JSON.parse(readText(`node_modules/${name}/package.json`)).version}`,
    )
  }
})

test('import source is preserved for Node versions that support it', () => {
  const source = 'import source a from "./a.wasm";\n'
  expect(isPreserved(source, { target: 'node26' })).toBe(true)
  expect(() => isPreserved(source, { target: 'node22', logLevel: 'silent' })).toThrow(
    'Source phase imports are not available',
  )
})

test('supported overrides the target in both directions', () => {
  expect(isPreserved('x = () => y;\n', { target: 'es5', supported: { arrow: true } })).toBe(true)
  expect(isPreserved('x = () => y;\n', { supported: { arrow: false } })).toBe(false)
})

test.each([
  [{ target: 'es3' }, 'Invalid target "es3"'],
  [{ target: 'netscape4' }, 'Invalid target "netscape4"'],
  [{ target: 'node' }, 'Target "node" is missing a version number'],
  [{ target: 'node1.2.3.4' }, 'Invalid version: "1.2.3.4"'],
  [{ supported: { goto: true } }, '"goto" is not a valid feature name'],
])('%j is rejected', async (options, text) => {
  const [error] = await getErrors(rbundle.transform('', { ...options, logLevel: 'silent' }))
  expect(error.text).toContain(text)
})

test('messages name the target', () => {
  const { warnings } = rbundle.transformSync('x = 1n', {
    target: ['safari12', 'es6'],
    supported: { arrow: true },
    logLevel: 'silent',
  })
  expect(warnings[0].text).toContain('the configured target environment ("es2015", "safari12" + 1 override)')
})
