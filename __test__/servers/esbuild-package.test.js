// npm/esbuild, installed under the name `esbuild`.
'use strict'

const { execSync } = require('node:child_process')
const fs = require('node:fs')
const path = require('node:path')
const { createConsumer } = require('../support/consumer.js')
const { PACKAGE_DIRECTORY, rbundle, runNode, spawnNode } = require('../support/index.js')

const { version: ESBUILD_VERSION } = require('esbuild/package.json')
const SOURCE_DIRECTORY = path.join(PACKAGE_DIRECTORY, 'npm/esbuild')
const COMMAND = 'node_modules/esbuild/bin/esbuild'

let app
const runScript = source => runNode(['--input-type=module', '-e', source], { cwd: app.directory }).trim()

// Only the files that npm would publish are installed.
beforeAll(() => {
  app = createConsumer({ files: { 'main.ts': 'const sum: number = 1 + 2; console.log(sum)' } })
  const packOutput = execSync('npm pack --dry-run --json', { cwd: SOURCE_DIRECTORY, encoding: 'utf8' })
  for (const file of Object.values(JSON.parse(packOutput))[0].files) {
    fs.cpSync(path.join(SOURCE_DIRECTORY, file.path), app.resolvePath(`node_modules/esbuild/${file.path}`))
  }
})

test("has the version, entry points and command of esbuild's package.json", () => {
  const { version, main, types, bin } = require('esbuild/package.json')
  expect(JSON.parse(app.readFile('node_modules/esbuild/package.json'))).toMatchObject({ version, main, types, bin })
})

test("has rbundle's exports, also as named imports from lib/main.js", () => {
  const output = runScript(`import * as esbuild from 'esbuild/lib/main.js'
    console.log(JSON.stringify([Object.keys(esbuild), esbuild.version, esbuild.default.version]))`)
  expect(JSON.parse(output)).toEqual([expect.arrayContaining(Object.keys(rbundle)), ESBUILD_VERSION, ESBUILD_VERSION])
})

test("plugins see esbuild's version, and keep their receiver", () => {
  const output = runScript(`import { build, context } from 'esbuild'
    const plugin = { name: 'probe', setup({ esbuild }) { console.log(this === plugin, esbuild.version) } }
    await build({ entryPoints: ['main.ts'], outfile: 'api.js', plugins: [plugin] })
    await (await context({ plugins: [plugin] })).dispose()`)
  expect(output).toBe(`true ${ESBUILD_VERSION}\ntrue ${ESBUILD_VERSION}`)
  expect(app.runFile('api.js')).toBe('3\n')
})

test("the command builds, fails with a status, and prints esbuild's version", () => {
  const options = { cwd: app.directory }
  expect(runNode([COMMAND, '--version'], options)).toBe(`${ESBUILD_VERSION}\n`)
  runNode([COMMAND, 'main.ts', '--bundle', '--outfile=cli.js'], options)
  expect(app.runFile('cli.js')).toBe('3\n')
  const { status, stderr } = spawnNode([COMMAND, 'missing.ts'], options)
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining('Could not resolve') })
})

test('the types are those of the API', () => {
  app.writeFiles({
    'types.mts': `import esbuild, { build, type Plugin } from 'esbuild'
      const plugin: Plugin = { name: esbuild.version, setup() {} }
      // @ts-expect-error
      await build({ plugins: [plugin], format: 'unknown' })`,
  })
  const compiler = path.join(PACKAGE_DIRECTORY, 'node_modules/typescript/bin/tsc')
  const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'esnext']
  expect(runNode([compiler, ...flags, 'types.mts'], { cwd: app.directory })).toBe('')
})
