// Linked output: library formats, source maps and legal comments. Programs that are only run are in cases/linking.
'use strict'

const vm = require('node:vm')
const { getErrors, createProject, spawnNode } = require('../support/index.js')

describe('libraries', () => {
  const project = createProject({ 'a.js': "import React from 'react'; export const version = React.version" })
  const options = { globalName: 'my.lib', external: ['react'], globals: { react: 'React' } }
  const React = { version: 19 }

  test.each(['iife', 'umd'])('%s assigns globalName and reads externals from globals', async format => {
    expect(
      vm.runInNewContext(`${await project.buildToString({ ...options, format })}; my.lib.version`, { React }),
    ).toBe(19)
  })

  test('umd also loads as CommonJS and as AMD', async () => {
    const code = await project.buildToString({ ...options, format: 'umd' })
    const module = { exports: {} }
    vm.runInNewContext(code, { module, require: path => ({ react: React })[path] })
    const amdArguments = []
    const define = Object.assign((paths, factory) => amdArguments.push(...paths, factory(React).version), { amd: {} })
    vm.runInNewContext(code, { define })
    expect([module.exports.version, ...amdArguments]).toEqual([19, 'react', 19])
  })

  test('top-level await in an entry point with exports is an error in CommonJS', async () => {
    const errors = await getErrors(
      createProject({ 'a.js': 'export const a = await 1' }).buildToString({ format: 'cjs' }),
    )
    expect(errors[0].text).toBe('Top-level await is currently not supported with the "cjs" output format')
  })
})

test.each([false, true])('source maps give Node the original file, line and column (minify: %s)', async minify => {
  const project = createProject({
    'a.ts': "import { fail as stop } from './b'\nconst n: number = 1\nconsole.log('😀', stop(n))",
    'b.js': `exports.pad = ${JSON.stringify('x;'.repeat(200_000))}\nexports.fail = () => {\n  throw new exports.CustomError('here')\n}\nexports.CustomError = class extends Error {}`,
  })
  await project.build({ outfile: 'out.cjs', platform: 'node', sourcemap: true, charset: 'utf8', minify })
  const { stderr } = spawnNode(['--enable-source-maps', project.resolvePath('out.cjs')])
  expect(stderr).toMatch(/b\.js:3:9\)?\n.*a\.ts:3:19/)
})

test('legal comments are moved to the end, grouped by package', async () => {
  const project = createProject({ 'a.js': "/*! mine */ import 'p'; f()", 'node_modules/p/index.js': '//! theirs\ng()' })
  expect(await project.buildToString()).toMatch(
    /\n\/\*! mine \*\/\n\/\*! Bundled license information:\n\np\/index.js:\n {2}\(\*! theirs \*\)\n\*\/\n$/,
  )
})

test('a source map keeps the call site of a function that is called once', async () => {
  const project = createProject({
    'main.js': 'function printStack() {\n  console.log(new Error().stack)\n}\n\nconsole.log("start")\nprintStack()',
  })
  await project.build({ format: 'iife', minify: true, sourcemap: true, outfile: 'out.js' })
  const { stdout } = spawnNode(['--enable-source-maps', project.resolvePath('out.js')])
  // Later frames belong to the wrapper function of the bundle.
  expect(stdout.match(/(?<=main\.js:)\d+/g).slice(0, 2)).toEqual(['2', '6'])
})

test('user text is escaped in file names, legal comments and publicPath', async () => {
  const name = 'a\nthrow 1;*#".js'
  const project = createProject({
    'main.js': `import url from './b.txt'; import ${JSON.stringify(`./${name}`)}; console.log(url)`,
    [name]: '/*! </script> */ console.log(1)',
    'b.txt': '',
  })
  const publicPath = '"\nthrow 2</script>*/'
  await project.build({
    outfile: 'out/main.cjs',
    loader: { '.txt': 'file' },
    assetNames: '[name]',
    publicPath,
    sourcemap: true,
  })
  expect(project.runFile('out/main.cjs')).toBe(`1\n${publicPath}b.txt\n`)
  expect(project.readFile('out/main.cjs')).not.toContain('</script')
})
