// rbundle.config.ts, .js and .mjs.
'use strict'

const { PACKAGE_DIRECTORY, createProject } = require('../support/index.js')
const { runBuild, runCli } = require('./support.js')

const createConfiguredProject = files =>
  createProject({
    'main.js': 'console.log(A, B)',
    'node_modules/rbundle/index.js': `module.exports = require(${JSON.stringify(PACKAGE_DIRECTORY)})`,
    ...files,
  })

const OPTIONS = `{ entryPoints: ['main.js'], define: { A: '1', B: '2' } }`

test.each([
  ['rbundle.config.ts', 'commonjs', `import { defineConfig } from 'rbundle'; export default defineConfig(${OPTIONS})`],
  ['rbundle.config.js', 'commonjs', `\uFEFFexport default await Promise.resolve(${OPTIONS})\r\n`],
  ['rbundle.config.js', 'commonjs', `module.exports = require('rbundle').defineConfig(${OPTIONS})`],
  ['rbundle.config.mjs', undefined, `export default async () => (${OPTIONS})`],
])('%s works in a package of type %s', (name, type, source) => {
  const project = createConfiguredProject({ [name]: source, 'package.json': JSON.stringify({ type }) })
  expect(runBuild(project, '--log-level=warning')).toBe('')
  expect(project.runFile('dist/main.js')).toBe('1 2\n')
})

test('a config imports TypeScript plugins, each of which has its own path', () => {
  const project = createConfiguredProject({
    'rbundle.config.ts': `import { plugin } from './tools/plugin'
      export default (environment: object) => ({
        entryPoints: ['main.js'],
        define: { A: JSON.stringify(JSON.stringify(environment)) },
        plugins: [plugin],
      })`,
    'tools/plugin.ts': `import { basename } from 'node:path'
      enum Name { Plugin = 'paths' }
      const names = [__dirname, import.meta.dirname, import.meta.url].map(name => basename(name)).join()
      export const plugin = { name: Name.Plugin, setup(build) { build.initialOptions.define.B = JSON.stringify(names) } }`,
  })
  runBuild(project)
  expect(project.runFile('dist/main.js')).toBe('{"command":"build","mode":"production"} tools,tools,plugin.ts\n')
})

test('a flag overrides an option, and adds to a map', () => {
  const project = createConfiguredProject({ 'config/other.js': `export default { ...${OPTIONS}, outfile: 'a.js' }` })
  runBuild(project, '--config=config/other.js', '--define:B=3', '--outdir=out')
  expect(project.runFile('out/main.js')).toBe('1 3\n')
})

test('the command without a subcommand ignores the config', () => {
  const project = createConfiguredProject({ 'rbundle.config.js': 'throw 1' })
  expect(runCli(project, ['main.js'])).toMatchObject({ status: 0, stdout: 'console.log(A, B);\n' })
})

test.each([
  ['export default { outDir: "a" }', /Invalid option in rbundle\.config\.ts: "outDir"\s+Did you mean "outdir"\?/],
  ['export const options = {}', /The default export of rbundle\.config\.ts must be an object/],
  ['export default { entryPoints: ["main.js"], plugins: 1 }', /"plugins" must be an array/],
  ['__dirname\nexport default {,}', /rbundle\.config\.ts:2:16/],
  ['type A = 1\n\nthrow new Error("thrown")', /Cannot load rbundle\.config\.ts: thrown[^]*rbundle\.config\.ts:3:6/],
  ['import "missing-plugin"', /Cannot load rbundle\.config\.ts: Cannot find package 'missing-plugin'/],
])('the config %j gives one error', (source, pattern) => {
  const { status, stderr } = runCli(createConfiguredProject({ 'rbundle.config.ts': source }), ['build'])
  expect([status, stderr]).toEqual([1, expect.stringMatching(pattern)])
  expect(stderr.match(/\[ERROR\]/g)).toHaveLength(1)
})

test('--config must name a file', () => {
  expect(runCli(createProject(), ['build', '--config=a.js']).stderr).toContain('The config file "a.js" does not exist')
})
