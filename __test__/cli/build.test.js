// `rbundle build`: its defaults, its summary, and which files it removes.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { gzipSync } = require('node:zlib')
const { testOnUnix } = require('../support/child.js')
const { createProject } = require('../support/index.js')
const { waitUntil } = require('../support/waiting.js')
const { runBuild, runCli, startCli } = require('./support.js')

const listOutputs = project => project.listFiles('dist').filter(name => name !== '.rbundle-outputs')

test('bundles and minifies into dist, and prints the gzipped size', () => {
  const project = createProject({
    'main.ts': 'import { longName } from "./value"; console.log(longName(), process.env.NODE_ENV)',
    'value.ts': 'export function longName() { return "text ".repeat(2) }',
  })
  const stderr = runBuild(project, 'main.ts')
  const output = project.readFile('dist/main.js')
  expect(output).not.toContain('longName')
  expect(project.runFile('dist/main.js')).toBe('text text  production\n')
  expect(stderr).toMatch(new RegExp(`main\\.js +${output.length}b +gzip +${gzipSync(output).length}b`))

  expect(runBuild(project, 'main.ts', '--minify-identifiers=false', '--log-level=warning')).toBe('')
  expect(project.readFile('dist/main.js')).toContain('function longName(){')
  expect(project.runFile('dist/main.js')).toContain('production')
})

test('without an entry point, names index.html', () => {
  const { status, stderr } = runCli(createProject(), ['build'])
  expect([status, stderr]).toEqual([1, expect.stringContaining('no index.html in this directory')])
})

describe('the outputs of an earlier build', () => {
  function createBuiltProject(files) {
    const project = createProject({ 'a.js': 'a()', 'b.js': 'b()', 'c.js': 'c()', ...files })
    runBuild(project, 'a.js', 'nested/deep/b=b.js')
    return project
  }

  test('are removed, with their empty directories, and other files are not', () => {
    const project = createBuiltProject({ 'dist/CNAME': 'before' })
    project.writeFiles({ 'dist/copy.js': project.readFile('dist/a.js') })
    runBuild(project, 'c.js')
    expect(listOutputs(project)).toEqual(['CNAME', 'c.js', 'copy.js'])
  })

  test('of an app are its hashed files and its copies of public files', () => {
    const project = createProject({
      'index.html': '<script type="module" src="/main.js"></script>',
      'main.js': 'first()',
      'public/old.txt': '',
    })
    runBuild(project)
    fs.renameSync(project.resolvePath('public/old.txt'), project.resolvePath('public/new.txt'))
    project.writeFiles({ 'main.js': 'second()' })
    runBuild(project)
    const [, script] = /src="\/(.*?)"/.exec(project.readFile('dist/index.html'))
    expect(listOutputs(project)).toEqual(['assets', path.normalize(script), 'index.html', 'new.txt'])
  })

  test('are kept if they were edited, or are now inputs', () => {
    const project = createBuiltProject({ 'main.js': 'import "./dist/nested/deep/b.js"' })
    project.writeFiles({ 'dist/a.js': project.readFile('dist/a.js').replace('a', 'z') })
    runBuild(project, 'main.js')
    expect(listOutputs(project)).toEqual(expect.arrayContaining(['a.js', expect.stringMatching(/deep.b\.js$/)]))
  })

  test('survive a failed build, and are removed by the next one that succeeds', () => {
    const project = createBuiltProject({
      'invalid.js': 'let let',
      'failing.mjs': `export default { plugins: [{ name: 'check', setup: build => build.onEnd(() => ({ errors: [{ text: 'rejected' }] })) }] }`,
    })
    const expected = listOutputs(project)
    expect(runCli(project, ['build', 'invalid.js']).status).toBe(1)
    expect(listOutputs(project)).toEqual(expected)
    expect(runCli(project, ['build', 'late=c.js', '--config=failing.mjs']).status).toBe(1)
    expect(listOutputs(project)).toEqual([...expected, 'late.js'].sort())
    runBuild(project, 'c.js')
    expect(listOutputs(project)).toEqual(['c.js'])
  })

  test('are removed from a copy of the project, whose record names no file', () => {
    const project = createBuiltProject()
    const copy = createProject()
    fs.cpSync(project.directory, copy.directory, { recursive: true })
    expect(copy.readFile('dist/.rbundle-outputs')).toMatch(/^[\da-f\s-]+$/)
    runBuild(copy, 'c.js')
    expect(listOutputs(copy)).toEqual(['c.js'])
    expect(listOutputs(project)).toContain('a.js')
  })

  test('are kept if the record is corrupt', () => {
    const project = createBuiltProject()
    project.writeFiles({ 'dist/.rbundle-outputs': 'a.js\n../a.js 0\n\0' })
    runBuild(project, 'c.js')
    expect(listOutputs(project)).toContain('a.js')
    expect(project.readFile('a.js')).toBe('a()')
  })

  testOnUnix('are not removed through a symbolic link', () => {
    const project = createBuiltProject()
    fs.renameSync(project.resolvePath('dist/nested'), project.resolvePath('release'))
    project.writeFiles({ 'dist/nested': { symlink: '../release' } })
    runBuild(project, 'c.js')
    expect(project.readFile('release/deep/b.js')).toContain('b()')
  })

  test('are removed by --watch, which records its own', async () => {
    const project = createBuiltProject()
    {
      await using cli = startCli(project, ['build', 'c.js', '--watch', '--entry-names=[hash]'])
      await cli.waitForOutput('watching for changes')
      project.writeFiles({ 'c.js': 'edited()' })
      await cli.waitForOutput('[watch] build finished\n')
      await waitUntil(() => expect(listOutputs(project)).toHaveLength(1))
      expect(project.readFile(`dist/${listOutputs(project)[0]}`)).toContain('edited')
    }
    runBuild(project, 'a.js')
    expect(listOutputs(project)).toEqual(['a.js'])
  })
})
