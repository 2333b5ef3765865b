// `preset: 'rbundle'` under a real Jest, on fixtures/jest-preset. Its `same` suites also pass without the preset.
'use strict'

const { execFile } = require('node:child_process')
const fs = require('node:fs')
const path = require('node:path')
const { promisify } = require('node:util')
const { createConsumer, getInstalledPath } = require('../support/consumer.js')
const { runJest } = require('./run.js')

const FIXTURE_DIRECTORY = path.join(__dirname, '..', 'fixtures', 'jest-preset')
const PRESET = { preset: 'rbundle' }

function createFixture(config) {
  const jest = { moduleNameMapper: { '^mapped$': '<rootDir>/mapped.js' }, ...config }
  const app = createConsumer({ files: { 'package.json': JSON.stringify({ jest }) } })
  for (const name of fs.readdirSync(FIXTURE_DIRECTORY)) {
    // Git ignores node_modules.
    const destination = app.resolvePath(name === '_node_modules' ? 'node_modules' : name)
    fs.cpSync(path.join(FIXTURE_DIRECTORY, name), destination, { recursive: true })
  }
  return app
}

function expectPassingSuites(app, directories, nodeArgs) {
  const report = runJest(
    app,
    directories.map(directory => app.resolvePath(`${directory}/`)),
    nodeArgs,
  )
  const suiteCount = directories.flatMap(directory => fs.globSync(app.resolvePath(`${directory}/*.test.*`))).length
  expect(report).toMatchObject({ failures: '', numPassedTestSuites: suiteCount })
}

const listCacheRecords = app => fs.globSync(app.resolvePath('node_modules/.cache/rbundle/*/rbundle-cache.json'))

test('the reference suites pass with the transformer alone', () => {
  expectPassingSuites(createFixture({ transform: { '\\.js$': 'rbundle/jest' } }), ['same'])
})

test('the suites pass with an empty cache and with a warm one', () => {
  const app = createFixture(PRESET)
  expectPassingSuites(app, ['same', 'preset'])
  expectPassingSuites(app, ['same', 'preset', 'warm'])
})

test('the reference suites pass where Jest loads ES modules itself', () => {
  expectPassingSuites(createFixture(PRESET), ['same'], ['--experimental-vm-modules'])
})

test('a damaged cache, or one from before a package was updated, is rebuilt', () => {
  const app = createFixture(PRESET)
  const createSuite = name => ({
    'update/names.test.js': `import * as widgets from 'widgets'
      test('has the name', () => expect(Object.keys(widgets)).toContain('${name}'))`,
  })
  app.writeFiles(createSuite('small'))
  expectPassingSuites(app, ['update'])

  app.writeFiles({
    ...createSuite('medium'),
    'node_modules/widgets/sizes.js': 'exports.medium = 3',
    'node_modules/widgets/package.json': '{ "version": "2.0.0", "sideEffects": false }',
  })
  expectPassingSuites(app, ['update'])

  const [record] = listCacheRecords(app)
  fs.writeFileSync(record, fs.readFileSync(record, 'utf8').replace('medium', 'damaged'))
  expectPassingSuites(app, ['update'])
})

test('parallel workers and runs share one cache', async () => {
  const app = createFixture({ ...PRESET, cacheDirectory: '<rootDir>/node_modules/.cache' })
  const args = [getInstalledPath('jest/bin/jest.js'), '--no-watchman', '--maxWorkers=2', 'state', 'resolution']
  // A memory limit makes Jest use workers even for a few quick suites.
  const startJest = () =>
    promisify(execFile)(process.execPath, [...args, '--workerIdleMemoryLimit=1GB'], { cwd: app.directory })
  await Promise.all([startJest(), startJest()])
  expect(listCacheRecords(app)).toHaveLength(2)
  expectPassingSuites(app, ['warm'])
})
