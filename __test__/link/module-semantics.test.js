// Observable module semantics: the main module, namespace objects and import phases.
'use strict'

const { buildAndRun, getErrors, createProject, runNode } = require('../support/index.js')
const { VARIANT_SETS } = require('../support/cases/variants.js')

const VARIANTS = VARIANT_SETS['formats-and-splitting']()

/** Checks that the bundle of `files` has the same standard output as the sources, for each of `variants`. */
async function expectSameOutput(files, variants) {
  const expected = createProject(files).runFile(Object.keys(files)[0])
  expect(expected).not.toBe('')
  for (const options of variants) expect([options, await buildAndRun(files, options)]).toEqual([options, expected])
}

describe('the main module', () => {
  test.each(VARIANTS)('a bundle that another program loads is not main: %j', async options => {
    const project = createProject({ 'main.cjs': 'console.log(require.main === module, !module.parent)' })
    const extension = options.format === 'esm' ? '.mjs' : '.cjs'
    await project.build({ ...options, platform: 'node', outdir: 'out', outExtension: { '.js': extension } })
    project.writeFiles({ 'host.mjs': `import './out/main${extension}'` })
    expect(project.runFile('host.mjs')).toBe('false false\n')
  })

  test('module.parent of a CommonJS entry point is the module that required the bundle', async () => {
    const project = createProject({
      'main.cjs': 'console.log(module.parent.exports.name)',
      'host.cjs': 'exports.name = "host"; require("./out.cjs")',
    })
    await project.build({ platform: 'node', outfile: 'out.cjs' })
    expect(project.runFile('host.cjs')).toBe('host\n')
  })
})

test('import.meta.resolve returns URLs in CommonJS output', async () => {
  const project = createProject({
    'main.mjs':
      'for (const path of ["fs", "node:fs", "./a b.txt", "../x", "/root", "pkg", "https://example.com/a"]) console.log(import.meta.resolve(path))',
    'node_modules/pkg/index.js': '',
  })
  await project.build({ format: 'cjs', platform: 'node', outfile: 'out.cjs' })
  expect(project.runFile('out.cjs')).toBe(project.runFile('main.mjs'))
})

describe('generated code is not shadowed', () => {
  test.each([false, true])('by a local named like the global variable of an external, minify: %s', async minify => {
    const project = createProject({
      'main.js': 'require("./a.js")',
      'a.js':
        'const Lib = require("lib"); ((a, b, c, d) => console.log(Lib, require("short"), a, b, c, d))(1, 2, 3, 4)',
    })
    await project.build({
      format: 'iife',
      minify,
      external: ['lib', 'short'],
      globals: { lib: 'Lib', short: 't' },
      outfile: 'out.js',
    })
    expect(
      runNode(['-e', 'globalThis.Lib = "lib"; globalThis.t = "short"; require("./out.js")'], {
        cwd: project.directory,
      }),
    ).toBe('lib short 1 2 3 4\n')
  })
})

describe('a call through a namespace object passes the namespace as `this`', () => {
  test.each([
    'export const f = function () { return this.tag }',
    'export default function () { return this.tag }; export { default as f } from "./library.mjs"',
    'function g() { return this["t" + "ag"] } export const f = g',
    'export let f; f = function () { const self = this; return self.tag }',
    'export function f() {} (() => { f = function () { return Object(this).tag } })()',
    'const methods = { f() { return this.tag } }; export const f = methods.f',
    'export const { f } = { f() { return (() => this.tag)() } }',
    'import { forward } from "./tools.mjs"; export const f = forward(function () { return Reflect.get(this, "tag") })',
    'import { create } from "./tools.mjs"; export const f = create()',
    'import * as tools from "./tools.mjs"; export const f = tools.forward(tools.read)',
    'import { read } from "./tools.mjs"; export function f() { return read.call(this) }',
    'const create = () => function () { return this.tag }; export const f = create()',
  ])('%s', declaration => {
    const library = {
      'library.mjs': `${declaration}; export const tag = "tag"`,
      'tools.mjs': `export const forward = f => function () { return f.apply(this, arguments) }
        export const create = () => function () { return this.tag }
        export function read() { return this.tag }`,
    }
    return Promise.all([
      expectSameOutput(
        { 'main.mjs': 'import * as library from "./library.mjs"; console.log(library.f(), library.f``)', ...library },
        [{ format: 'esm', minify: true }],
      ),
      expectSameOutput(
        { 'main.mjs': 'import("./library.mjs").then(library => console.log(library.f()))', ...library },
        [{ format: 'esm', splitting: true }],
      ),
    ])
  })
})

describe('import source', () => {
  test.each([
    ['./a.js', {}, 'not a ".wasm" file'],
    ['pkg/a.wasm', { packages: 'external', format: 'cjs' }, 'the output format is "cjs"'],
    ['pkg/a.wasm', { packages: 'external', format: 'esm', target: 'es2022' }, 'not available in'],
  ])('of %s with %j is an error', async (path, options, reason) => {
    const [error] = await getErrors(
      createProject({ 'main.js': `import source a from "${path}"; use(a)`, 'a.js': '' }).build({
        ...options,
        write: false,
      }),
    )
    expect(error).toMatchObject({ text: expect.stringContaining(reason), location: { file: 'main.js', column: 21 } })
  })
})
