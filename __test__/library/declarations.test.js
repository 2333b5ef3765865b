// `dts`: the declarations that the project's own compiler emits, with each major version of TypeScript.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { replaceSpecifiers } = require('../../lib/declarations/specifiers.js')
const { PACKAGE_DIRECTORY, createProject, getErrors, rbundle, spawnNode } = require('../support/index.js')
const { installPackages } = require('../support/packages.js')
const { waitUntil } = require('../support/waiting.js')

const TOOLS_DIRECTORY = path.join(__dirname, 'tools')
const COMPILER_DIRECTORIES = {
  5: path.join(TOOLS_DIRECTORY, 'node_modules/typescript5'),
  6: path.join(TOOLS_DIRECTORY, 'node_modules/typescript6'),
  7: path.join(PACKAGE_DIRECTORY, 'node_modules/typescript'),
}
/** The smallest `lib` keeps the compiler quick. */
const COMPILER_OPTIONS = { strict: true, module: 'preserve', lib: ['es5'], types: [], skipLibCheck: true }
const TSCONFIG = JSON.stringify({ compilerOptions: COMPILER_OPTIONS })

beforeAll(() => installPackages(TOOLS_DIRECTORY))

function createTypedProject(files, version = 7) {
  const compiler = { symlink: COMPILER_DIRECTORIES[version] }
  return createProject({
    ...files,
    'tsconfig.json': files['tsconfig.json'] ?? TSCONFIG,
    'node_modules/typescript': compiler,
  })
}

/** Returns the text of each declaration in `outputFiles`, by its path in the project. */
function getDeclarations(project, { outputFiles }) {
  const files = outputFiles.filter(file => /\.d\.[cm]?ts$/.test(file.path))
  const getName = file => path.relative(project.directory, file.path).replaceAll(path.sep, '/')
  return Object.fromEntries(files.map(file => [getName(file), file.text]))
}

describe.each([5, 6, 7])('TypeScript %d', version => {
  test('emits the declarations that the entry point reaches, with the paths of the format', async () => {
    const compilerOptions = { ...COMPILER_OPTIONS, noEmit: true, incremental: true, paths: { '@/*': ['../src/*'] } }
    const project = createTypedProject(
      {
        'src/index.ts': `import './theme.css'; import './augment'; import { createShape } from '@/shapes'
          import { hidden } from './hidden'
          export type { Options } from './options.js'
          export const shape = createShape(), version: string = VERSION + hidden`,
        'src/shapes/index.ts': `import type { Shape } from './shape'; export const createShape = (): Shape => ({ sides: 3 })`,
        'src/shapes/shape.ts': `export interface Shape { sides: number }`,
        'src/augment.ts': `export {}; declare module './shapes/shape' { interface Shape { name?: string } }`,
        'src/options.d.ts': `import { Shape } from '@/shapes/shape'\nexport interface Options { shape: Shape }`,
        'src/hidden.ts': `export const hidden = ''`,
        'src/globals.d.ts': `declare const VERSION: string; declare module '*.css' {}`,
        'src/theme.css': '',
        'src/stale/index.d.cts': `export * from './syntax-error`,
        'src/unrelated.test.ts': `const count: number = 'not checked'`,
        'config/base.json': `\uFEFF// A comment.\r\n${JSON.stringify({ compilerOptions })}`,
        'tsconfig.json': `{ "extends": "./config/base.json", "include": ["src"], }`,
      },
      version,
    )
    const filesBefore = fs.readdirSync(project.directory)
    const options = { dts: true, preserveModules: true, outdir: 'dist', write: false }
    const result = await project.build({ ...options, format: 'cjs', outExtension: { '.js': '.cjs' } })
    const declarations = getDeclarations(project, result)
    expect(Object.keys(declarations).sort()).toEqual(
      ['augment', 'index', 'options', 'shapes/shape'].map(name => `dist/${name}.d.cts`),
    )
    expect(declarations['dist/index.d.cts'].match(/["'].*["']/g)).toEqual([
      '"./augment.cjs"',
      '"./options.cjs"',
      '"./shapes/shape.cjs"',
    ])
    expect(declarations['dist/augment.d.cts']).toContain('declare module "./shapes/shape.cjs"')
    expect(declarations['dist/options.d.cts']).toContain('from "./shapes/shape.cjs"')
    expect(fs.readdirSync(project.directory)).toEqual(filesBefore)
  })

  test('a type error fails the build with its location, and nothing is written', async () => {
    const project = createTypedProject(
      {
        'index.ts': `export * from './lib/é'`,
        'lib/é.ts': `const point = { x: '' }\r\nexport const é = 1, origin: { x: number } = point`,
      },
      version,
    )
    expect(await getErrors(project.build({ dts: true, outdir: 'dist' }))).toMatchObject([
      {
        text: `Type '{ x: string; }' is not assignable to type '{ x: number; }'. (TS2322)`,
        location: {
          file: 'lib/é.ts',
          line: 2,
          column: 21,
          length: 6,
          lineText: expect.stringMatching(/^export.*point$/),
        },
        notes: [{ text: `Types of property 'x' are incompatible.` }, expect.anything()],
      },
    ])
    expect(fs.existsSync(project.resolvePath('dist'))).toBe(false)
  })
})

test('buildSync puts the declarations of a bundle beside outfile, without a tsconfig', () => {
  const project = createTypedProject({
    'src/main.ts': `export * from './lib.ts'`,
    'src/lib.ts': `export const one = 1`,
  })
  fs.rmSync(project.resolvePath('tsconfig.json'))
  const options = { entryPoints: ['./src/main'], dts: true, format: 'esm', outfile: 'dist/lib.mjs', metafile: true }
  const { metafile } = rbundle.buildSync(project.createOptions(options))
  expect(project.readFile('dist/lib.d.mts')).toBe('export * from "./lib2.mjs";\n')
  expect(Object.keys(metafile.outputs)).toEqual(['dist/lib.mjs', 'dist/lib.d.mts', 'dist/lib2.d.mts'])
})

test('the command line uses the referenced tsconfig that includes the entry point', () => {
  const project = createTypedProject({
    'src/index.ts': `export const id = value => value`,
    'tsconfig.json': `{ "files": [], "references": [{ "path": "./tsconfig.lib.json" }] }`,
    'tsconfig.lib.json': JSON.stringify({ compilerOptions: { ...COMPILER_OPTIONS, strict: false, composite: true } }),
  })
  const args = [
    path.join(PACKAGE_DIRECTORY, 'lib/cli/main.js'),
    'src/*.ts',
    '--dts',
    '--outdir=dist',
    '--log-level=error',
  ]
  expect(spawnNode(args, { cwd: project.directory })).toMatchObject({ status: 0, stderr: '' })
  expect(project.readFile('dist/index.d.ts')).toContain('(value: any) => any')
})

test('a context watches the files that have only types', async () => {
  const project = createTypedProject({
    'index.ts': `import type { Id } from './types'; export const id: Id = 1`,
    'types.ts': `export type Id = string`,
  })
  let lastResult
  const plugins = [{ name: 'results', setup: build => build.onEnd(result => void (lastResult = result)) }]
  const context = await rbundle.context(project.createOptions({ dts: true, outdir: 'dist', plugins }))
  try {
    await context.watch()
    await waitUntil(() => expect(lastResult.errors).toHaveLength(1))
    project.writeFiles({ 'types.ts': `export type Id = number` })
    await waitUntil(() => expect(lastResult.errors).toEqual([]))
    expect(project.readFile('dist/types.d.ts')).toContain('Id = number')
  } finally {
    await context.dispose()
  }
})

test('a declaration never overwrites an input', async () => {
  const project = createTypedProject({
    'src/main.ts': `export type { Id } from './api'`,
    'src/api.d.ts': `export type Id = 1`,
  })
  const errors = await getErrors(project.build({ dts: true, outfile: 'src/api.js' }))
  expect(errors).toMatchObject([{ text: expect.stringContaining('Refusing to overwrite input file') }])
  expect(project.readFile('src/api.d.ts')).toBe('export type Id = 1')
})

test.each([
  [{ outdir: 'dist' }, 'Run "npm install --save-dev typescript"'],
  [{}, 'Cannot use "dts" without an output path'],
  [{ outdir: 'dist', entryPoints: ['style.css'] }, '"dts" requires an entry point that is a TypeScript or JavaScript'],
])('reports why %j cannot emit declarations', async (options, expectedText) => {
  const project = createProject({ 'index.ts': `export {}`, 'style.css': '' })
  const errors = await getErrors(project.build({ dts: true, ...options }))
  expect(errors).toMatchObject([{ text: expect.stringContaining(expectedText) }])
})

test('only specifiers are replaced, not text that resembles them', () => {
  const createText = name => `/// <reference path="${name}" />
/** import { a } from "old" */
import "${name}";
import a = require("${name}");
export * from "${name}"; // from "old"
export type A = 'import("old")' | \`from "old" \${string}\` | import("${name}").B;
export declare const b: { from: "old" };
`
  expect(replaceSpecifiers(createText('old'), () => 'new')).toBe(createText('new'))
})
