// The flags, and the forms of the command that have no subcommand.
'use strict'

const { API_ONLY, UsageError, parseFlags } = require('../../lib/cli/flags.js')
const { BUILD_OPTIONS, TRANSFORM_OPTIONS } = require('../../lib/api/options.js')
const { createProject, createRandom, rbundle } = require('../support/index.js')
const { waitUntil } = require('../support/waiting.js')
const { runCli, startCli } = require('./support.js')

const FLAGS = Object.keys({ ...BUILD_OPTIONS, ...TRANSFORM_OPTIONS })
  .filter(name => !API_ONLY.has(name))
  .map(name => `--${name.replace(/[A-Z]/g, letter => `-${letter.toLowerCase()}`)}`)

test('bundles, and prints a summary', () => {
  const project = createProject({
    'main.ts': 'import { n } from "./n"; console.log(n, N)',
    'n.ts': 'export const n = 1',
  })
  const { status, stderr } = runCli(project, [
    'app=main.ts',
    '--bundle',
    '--define:N="a=b"',
    '--outdir=out',
    '--metafile=meta/m.json',
    '--analyze',
  ])
  expect(status).toBe(0)
  expect(project.runFile('out/app.js')).toBe('1 a=b\n')
  expect(stderr).toMatch(/app\.js +\d+b[^]*Done in \d+ms[^]*100\.0%/)
  expect(Object.keys(JSON.parse(project.readFile('meta/m.json')).outputs)).toEqual(['out/app.js'])
})

test('transforms or bundles standard input to standard output', () => {
  const project = createProject({ 'n.js': 'export default 5' })
  expect(runCli(project, ['--loader=ts', '--minify'], 'let x: number = 1')).toMatchObject({
    status: 0,
    stdout: 'let x=1;\n',
    stderr: '',
  })
  expect(runCli(project, ['--bundle', '--loader=ts'], 'import n from "./n"; f(n!)').stdout).toContain('5')
})

test('reads and writes the mangle cache file', () => {
  const project = createProject({ 'cache.json': '\uFEFF{ "a_": "kept" }' })
  expect(runCli(project, ['--mangle-props=_$', '--mangle-cache=cache.json'], 'x.a_ = x.b_').stdout).toBe(
    'x.kept = x.a;\n',
  )
  expect(JSON.parse(project.readFile('cache.json'))).toEqual({ a_: 'kept', b_: 'a' })
})

test.each([
  [['gone.js'], 'Could not resolve "gone.js"'],
  [['main.js', '--minfy'], 'Invalid build flag: "--minfy"'],
  [['main.js', '--external=a'], 'This flag is written "--external:VALUE".'],
  [['main.js', '--bundle=3'], 'Valid values are "true" or "false".'],
  [['main.js', '--format=amd'], 'Invalid value for "format"'],
  [['main.js', '--metafile=m.json'], 'Cannot use "metafile" without an output path'],
  [['main.js', '--serve=0'], 'Cannot serve an entry point without an output path'],
  [['image.xyz', '--bundle'], '"--loader:.xyz=LOADER"'],
  [['--outfile=a.js'], 'This flag needs an entry point or "--bundle".'],
])('%j fails with one error', (args, text) => {
  const { status, stdout, stderr } = runCli(createProject({ 'main.js': '', 'image.xyz': '' }), args)
  expect({ status, stdout }).toEqual({ status: 1, stdout: '' })
  expect(stderr).toContain(text)
  expect(stderr.match(/\[ERROR\]/g)).toHaveLength(1)
})

test.each([
  ['main.js --minfy', 'Did you mean "--minify"?'],
  ['main.js --outDir=a', 'Did you mean "--outdir=VALUE"?'],
  ['main.js --source-map', 'Did you mean "--sourcemap"?'],
  ['main.js --exernal:a', 'Did you mean "--external:VALUE"?'],
  ['main.js -minify', 'Did you mean "--minify"?'],
  ['main.js -o', 'Did you mean "--outfile=VALUE"?'],
  ['--hlep', 'Did you mean "--help"?'],
  ['build --base=/a/', 'Did you mean "--public-path=VALUE"?'],
  ['build --port=1', 'This flag belongs to "rbundle dev" and "rbundle preview".'],
  ['build --serve', 'This flag does not apply to a subcommand.'],
  ['preview --minify', 'This flag belongs to "rbundle build" and "rbundle dev".'],
  ['preview --port 1', 'This flag is written "--port=VALUE".'],
  ['preview dist', 'Use "--outdir=DIR" to choose the directory.'],
  ['build --analyze=json', 'Use "--analyze" or "--analyze=verbose" or "--analyze=html".'],
  ['main.js --unrelated', undefined],
])('rbundle %s gets the hint %j', (commandLine, hint) => {
  expect(() => parseFlags(commandLine.split(' '))).toThrow(expect.objectContaining({ hint }))
})

test('only the first positional argument is a subcommand', () => {
  expect(parseFlags(['--minify', 'build', 'dev'])).toMatchObject({ name: 'build', options: { entryPoints: ['dev'] } })
  expect(parseFlags(['./build', 'dev'])).toMatchObject({ name: 'bundle', options: { entryPoints: ['./build', 'dev'] } })
})

test.each(['--version', '-v'])('%s prints the version', flag => {
  expect(runCli(createProject(), [flag]).stdout).toBe(`${rbundle.version}\n`)
})

test('random arguments produce options or a UsageError', () => {
  const { pick, nextInt } = createRandom(3)
  const suffixes = ['', '=', ':', '=x', ':x', ':x=', ':__proto__=1', '=(', '=1', '=true', ':a=b=c', '=a,b', '\n']
  const names = [...FLAGS, 'a.js', 'build', 'preview', '-', '--', '--constructor', '--watch', '--serve']
  for (let iteration = 0; iteration < 5000; iteration++) {
    const args = Array.from({ length: 1 + nextInt(3) }, () => pick(names) + pick(suffixes))
    try {
      expect(parseFlags(args).options).toBeDefined()
    } catch (error) {
      expect([args, error]).toEqual([args, expect.any(UsageError)])
    }
  }
})

test('--watch and --serve run until standard input closes', async () => {
  const project = createProject({ 'main.js': 'one()' })
  await using cli = startCli(project, ['main.js', '--outdir=out', '--watch', '--serve=0'])
  await cli.waitForOutput('watching for changes')
  project.writeFiles({ 'main.js': 'two()' })
  await waitUntil(() => expect(project.readFile('out/main.js')).toBe('two();\n'))
  const url = await cli.waitForUrl()
  expect(await (await fetch(`${url}main.js`)).text()).toBe('two();\n')
  await cli.waitForOutput('[watch] build started (change: "main.js")')
  cli.child.stdin.end()
  expect(await cli.closePromise).toEqual([0, null])
})
