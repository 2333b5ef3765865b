// The cache of `rbundle/prebundle`: when it is used, and what it survives.
'use strict'

const { execFile } = require('node:child_process')
const fs = require('node:fs')
const { promisify } = require('node:util')
const { digestValue } = require('../../lib/prebundle/digest.js')
const { prebundle } = require('../../lib/prebundle/index.js')
const { createPackageFiles } = require('../support/consumer.js')
const { createProject, spawnNode } = require('../support/index.js')

const RECORD = 'cache/rbundle-cache.json'

function createFixture() {
  const app = createProject({
    ...createPackageFiles('a', { 'index.js': "exports.a = require('b').b" }),
    ...createPackageFiles('b', { 'index.js': 'exports.b = 1' }),
    'linked/package.json': '{}',
    'linked/tsconfig.json': '{ "extends": "../base.json" }',
    'base.json': '{}',
    'linked/index.js': "export * from './inner.js'",
    'linked/inner.js': 'export const value = 1',
    'package-lock.json': '{}',
    'main.js': "import 'a'; import 'linked'",
  })
  fs.symlinkSync(app.resolvePath('linked'), app.resolvePath('node_modules/linked'), 'junction')
  const options = { root: app.directory, entries: ['main.js'], cacheDir: 'cache' }
  const createScript = more =>
    `require(${JSON.stringify(require.resolve('../../lib/prebundle/index.js'))}).prebundle(${JSON.stringify({ ...options, ...more })})`
  return { app, createScript, run: more => prebundle({ ...options, ...more }) }
}

const readOutputs = (app, { manifest }) => manifest.files.map(file => app.readFile(`cache/${file}`))

function runNextDay(work) {
  const clock = jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 25 * 60 * 60 * 1000)
  return work().finally(() => clock.mockRestore())
}

test('is used while the dependencies are the same', async () => {
  const { app, run } = createFixture()
  const first = await run()
  app.writeFiles({ 'main.js': "import 'linked'; import { a } from 'a'; console.log(a)" })
  fs.utimesSync(app.resolvePath(`cache/${first.manifest.files[0]}`), 1, 1)
  expect(first.cached).toBe(false)
  expect(await run()).toEqual({ ...first, cached: true })
  expect(await run({ force: true })).toEqual(first)
})

test.each([
  ['the lock file', { 'package-lock.json': '{ }' }],
  ['a patch', { 'patches/a.patch': '+' }],
  ['the imports', { 'main.js': "import 'a'; import 'b'; import 'linked'" }],
  ['a linked file', { 'linked/inner.js': 'export const value = 2' }],
  ["a linked package's tsconfig", { 'linked/tsconfig.json': '{}' }],
  ['a tsconfig that it extends', { 'base.json': '{ "compilerOptions": {} }' }],
  ['an installed version', { 'node_modules/b/package.json': '{ "version": "2.0.0" }' }],
  ['an option', {}, { define: { DEBUG: 'true' } }],
  ['what is excluded', {}, { exclude: ['b'] }],
])('is rebuilt after a change to %s', async (_, files, options = {}) => {
  const { app, run } = createFixture()
  await run()
  app.writeFiles(files)
  expect([(await run(options)).cached, (await run(options)).cached]).toEqual([false, true])
})

test.each([
  ['a file is gone', (app, file) => fs.rmSync(app.resolvePath(file))],
  ['a file has other bytes', (app, file) => app.writeFiles({ [file]: ' '.repeat(app.readFile(file).length) })],
  ['the record is cut short', app => app.writeFiles({ [RECORD]: app.readFile(RECORD).slice(0, 50) })],
  [
    'the record is altered',
    app => app.writeFiles({ [RECORD]: app.readFile(RECORD).replace('"default"', '"damaged"') }),
  ],
  [
    'the record has another format',
    app => app.writeFiles({ [RECORD]: app.readFile(RECORD).replace(/"format":\d+/, '"format":0') }),
  ],
])('is rebuilt if %s', async (_, damage) => {
  const { app, run } = createFixture()
  const first = await run()
  const before = readOutputs(app, first)
  damage(app, `cache/${first.manifest.dependencies.a.file}`)
  expect(await run()).toEqual(first)
  expect(readOutputs(app, first)).toEqual(before)
})

describe('with a plugin', () => {
  const createPlugin = value => ({
    name: 'replace',
    setup: build => build.onLoad({ filter: /b.index\.js$/ }, () => ({ contents: `exports.b = '${value}'` })),
  })

  test('is not reused, but keeps the file names of unchanged output', async () => {
    const { app, run } = createFixture()
    const first = await run({ plugins: [createPlugin('staging')] })
    expect(await run({ plugins: [createPlugin('staging')] })).toEqual(first)
    expect(readOutputs(app, await run({ plugins: [createPlugin('production')] })).join()).toContain('production')
  })

  test('is reused while pluginCacheKey is the same', async () => {
    const { run } = createFixture()
    const isCached = async value => (await run({ plugins: [createPlugin(value)], pluginCacheKey: value })).cached
    expect([await isCached('a'), await isCached('a'), await isCached('b')]).toEqual([false, true, false])
  })
})

describe('of format 1', () => {
  test('is rebuilt even if its key matches', async () => {
    const { app, run } = createFixture()
    const first = await run()
    const { record } = JSON.parse(app.readFile(RECORD))
    app.writeFiles({ [RECORD]: JSON.stringify({ format: 1, checksum: digestValue(record), record }) })
    expect([await run(), await run()]).toEqual([first, { ...first, cached: true }])
  })

  test('as version 0.1.0 wrote it is replaced, and its files are removed a day later', async () => {
    const { app, run } = createFixture()
    const released = require('./cache-version-1.json')
    const oldFile = released.record.modules[0].file
    app.writeFiles({
      [RECORD]: JSON.stringify(released),
      [`cache/${oldFile}`]: '// node_modules/a/index.js\nvar stage = "stale";\nexport {\n  stage\n};\n',
    })
    const { cached, manifest } = await run()
    expect([cached, manifest.dependencies.a.exports]).toEqual([false, ['a', 'default']])
    expect(app.listFiles('cache')).toContain(oldFile)
    await runNextDay(() => run({ force: true }))
    expect(app.listFiles('cache')).toEqual([...manifest.files, 'rbundle-cache.json'].sort())
  })
})

test('outlives a failed bundle', async () => {
  const { app, run } = createFixture()
  await run()
  app.writeFiles({ 'node_modules/b/index.js': 'let let' })
  await expect(run({ force: true })).rejects.toThrow('node_modules/b/index.js:1')
  expect((await run()).cached).toBe(true)
})

test('outlives a kill before any one of its renames', async () => {
  const { app, run, createScript } = createFixture()
  const first = await run({ sourcemap: false })
  const before = readOutputs(app, first)
  for (let renames = 0; renames <= first.manifest.files.length; renames++) {
    const kill = `const fs = require('fs'), { renameSync } = fs; let left = ${renames}
      fs.renameSync = (...paths) => (left-- ? renameSync(...paths) : process.kill(process.pid, 'SIGKILL'));`
    expect(spawnNode(['--eval', kill + createScript({ sourcemap: false, minify: true })]).status).not.toBe(0)
    expect(await run({ sourcemap: false })).toEqual({ ...first, cached: true })
    expect(readOutputs(app, first)).toEqual(before)
  }
})

test('can be written by several processes at once', async () => {
  const { app, run, createScript } = createFixture()
  const variants = [{}, {}, { minify: true }, { minify: true }]
  const outputs = await Promise.all(
    variants.map(options =>
      promisify(execFile)(process.execPath, [
        '--eval',
        `${createScript(options)}.then(result => console.log(JSON.stringify(result)))`,
      ]),
    ),
  )
  const written = outputs.map(({ stdout }) => readOutputs(app, JSON.parse(stdout)))
  for (const [index, options] of variants.entries())
    expect(readOutputs(app, await run({ ...options, force: true }))).toEqual(written[index])
})

test('removes its own files a day after their last use, and no others', async () => {
  const { app, run } = createFixture()
  app.writeFiles({ 'cache/mine-ABCDEFGH.js': '' })
  const old = await run({ minify: true })
  const { manifest } = await run()
  expect(app.listFiles('cache')).toEqual(expect.arrayContaining(old.manifest.files))
  await runNextDay(() => run({ force: true }))
  expect(app.listFiles('cache')).toEqual([...manifest.files, 'mine-ABCDEFGH.js', 'rbundle-cache.json'].sort())
})
