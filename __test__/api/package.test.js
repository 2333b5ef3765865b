// The npm package: type declarations, platform packages, and loading of the addon.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const manifest = require('../../package.json')
const { createConsumer, getInstalledPath, createPackageFiles } = require('../support/consumer.js')
const { PACKAGE_DIRECTORY, createProject, readFixture, spawnNode } = require('../support/index.js')

test('tsc --strict accepts typical uses of every entry', () => {
  const files = readFixture('type-declarations')
  const project = createConsumer({ packages: ['@types/node'], files })
  expect(spawnNode([getInstalledPath('typescript/bin/tsc')], { cwd: project.directory })).toMatchObject({
    stdout: '',
    status: 0,
  })
})

const platformPackages = fs
  .readdirSync(path.join(PACKAGE_DIRECTORY, 'npm'))
  .filter(directory => directory !== 'esbuild')
  .map(directory => require(`../../npm/${directory}/package.json`))

test('each target has a platform package of this version, and a release job', () => {
  const workflow = fs.readFileSync(path.join(PACKAGE_DIRECTORY, '.github/workflows/release.yml'), 'utf8')
  expect([...workflow.matchAll(/\{ target: ([\w-]+)/g)].map(match => match[1]).sort()).toEqual(
    manifest.napi.targets.toSorted(),
  )
  expect(platformPackages.map(({ version }) => version)).toEqual(manifest.napi.targets.map(() => manifest.version))
})

describe('without a locally built addon', () => {
  /** Loads binding.js in a project with `files`, with the `os` and `cpu` of a platform package. */
  function loadBinding({ os: [platform], cpu: [arch] }, files) {
    const project = createProject({
      'package.json': JSON.stringify({ version: manifest.version }),
      'lib/api/binding.js': fs.readFileSync(path.join(PACKAGE_DIRECTORY, 'lib/api/binding.js')),
      ...files,
    })
    const overridePlatform = `Object.defineProperties(process, ${JSON.stringify({ platform: { value: platform }, arch: { value: arch } })})`
    return spawnNode(['--print', `${overridePlatform}; require('./lib/api/binding.js').name`], {
      cwd: project.directory,
    })
  }
  const createStubPackage = (name, VERSION) =>
    createPackageFiles(name, { 'index.js': `module.exports = ${JSON.stringify({ name, VERSION })}` })

  test.each(platformPackages)('loads $name', target => {
    expect(loadBinding(target, createStubPackage(target.name, manifest.version)).stdout.trim()).toBe(target.name)
  })

  test('a load failure reports the cause and the fix', () => {
    const [target] = platformPackages
    expect(loadBinding(target, {}).stderr).toMatch(
      new RegExp(`${target.name}: not installed[^]*without --omit=optional`),
    )
    expect(loadBinding(target, createStubPackage(target.name, '0.0.1')).stderr).toContain(
      `its version is 0.0.1, not ${manifest.version}`,
    )
    expect(loadBinding(target, { 'Cargo.toml': '' }).stderr).toContain('Run "npm run build"')
  })
})
