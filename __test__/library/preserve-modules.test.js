// `preserveModules`: the names, exports and imports of the outputs. link/graphs.test.js covers the evaluation order.
'use strict'

const { SourceMap } = require('node:module')
const path = require('node:path')
const { createProject, getErrors } = require('../support/index.js')

const EXTENSIONS = { esm: '.mjs', cjs: '.cjs' }

/** Builds `files` into `out`. Returns the project, the build's result, and the output names without their extension. */
async function buildLibrary(files, format, options) {
  const project = createProject(files)
  const outExtension = { '.js': EXTENSIONS[format] }
  const result = await project.build({
    preserveModules: true,
    outdir: 'out',
    metafile: true,
    format,
    outExtension,
    ...options,
  })
  const names = Object.keys(result.metafile.outputs).map(file =>
    file
      .replace('out/', '')
      .replace(/-[A-Z2-7]{8}\b/, '')
      .replace(EXTENSIONS[format], ''),
  )
  return {
    ...project,
    result,
    names: names.sort(),
    readOutput: name => project.readFile(`out/${name}${EXTENSIONS[format]}`),
    runOutput: name => project.runFile(`out/${name}${EXTENSIONS[format]}`),
  }
}

describe.each(['esm', 'cjs'])('the %s format', format => {
  test('has one output for each used module, with only the used exports', async () => {
    const library = await buildLibrary(
      {
        'src/index.ts': `export * from './math/index'; export { default as greet } from './greet'`,
        'src/math/index.ts': `export * from './add'; import { unused } from '../unused'`,
        'src/math/add.ts': `import { zero } from './constants'; export const add = (a = zero(), b = 1) => a + b`,
        'src/math/constants.ts': `export const zero = () => 0; export const deadCode = () => 1`,
        'src/greet.ts': `export default () => 'hello'`,
        'src/unused.ts': `export const unused = 1`,
        'consumer.mjs': `import { add, greet } from './out/index${EXTENSIONS[format]}'
          import { zero } from './out/math/constants${EXTENSIONS[format]}'
          console.log(add(), greet(), zero())`,
      },
      format,
      { minify: true },
    )
    expect(library.names.filter(name => name !== 'helpers')).toEqual([
      'greet',
      'index',
      'math/add',
      'math/constants',
      'math/index',
    ])
    expect(library.readOutput('math/constants')).not.toContain('deadCode')
    // For CommonJS, this import also checks that Node detects the names.
    expect(library.runFile('consumer.mjs')).toBe('1 hello 0\n')
  })

  test('names the outputs of dependencies, data, virtual modules and files outside outbase', async () => {
    const plugin = {
      name: 'virtual',
      setup(build) {
        build.onResolve({ filter: /^virtual:/ }, args => ({ path: args.path, namespace: 'virtual' }))
        build.onLoad({ filter: /./, namespace: 'virtual' }, () => ({ contents: `export default 'virtual'` }))
      },
    }
    const library = await buildLibrary(
      {
        'src/index.js': `import outer from 'outer'; import data from './data.json' with { type: 'json' }
          import a from './a.js'; import b from './a.ts'; import shared from '../shared/50% #1.js'
          import id from 'virtual:id'
          console.log(outer, data.name, a, b, shared, id)`,
        'src/data.json': '{ "name": "data" }',
        'src/a.js': `export default 'js'`,
        'src/a.ts': `export default 'ts'`,
        'shared/50% #1.js': `export default 'shared'`,
        'node_modules/outer/index.js': `module.exports = require('inner')`,
        'node_modules/outer/node_modules/inner/index.js': `module.exports = 'inner'`,
      },
      format,
      { plugins: [plugin], publicPath: '/assets/' },
    )
    expect(library.names).toEqual([
      '_.._/shared/50% #1',
      '_vendor/inner/index',
      '_vendor/outer/index',
      '_virtual/virtual_id',
      'a',
      'a2',
      'data.json',
      'helpers',
      'index',
    ])
    expect(library.runOutput('index')).toBe('inner data js ts shared virtual\n')
  })

  test('links CommonJS sources and ES modules in both directions', async () => {
    const library = await buildLibrary(
      {
        'index.js': `import './first.js'; import marked, { name } from './marked.cjs'; import * as plain from './plain.cjs'
          import { fromNode } from './node.mjs'; import * as barrel from './barrel.js'; import { size } from './barrel.js'
          console.log(marked, name, plain.size, fromNode.default, Object.keys(barrel).sort().join(), size)
          console.log(plain.loadLazily().value)
          import('./plain.cjs').then(module => console.log(module.default.size, module.size))`,
        'first.js': `console.log('first')`,
        'marked.cjs': `console.log('marked'); exports.__esModule = true; exports.default = 'default'; exports.name = 'name'`,
        'plain.cjs': `exports.size = require('./marked.cjs').name.length; exports.loadLazily = () => require('./lazy.js')`,
        'node.mjs': `console.log('node'); export { default as fromNode } from './marked.cjs'`,
        'barrel.js': `export * from './plain.cjs'; export const own = 1`,
        'lazy.js': `import { base } from './base.js'; console.log('lazy'); export const value = base + 1`,
        'base.js': `console.log('base'); export const base = 1`,
      },
      format,
    )
    expect(library.runOutput('index')).toBe(
      'first\nmarked\nnode\ndefault name 4 default loadLazily,own,size 4\nbase\nlazy\n2\n4 4\n',
    )
  })

  test('a module in a cycle can call a function that its barrel has not imported yet', async () => {
    const library = await buildLibrary(
      {
        'index.js': `export * from './table.js'; export * from './column.js'; export * from './width.js'`,
        'table.js': `import './width.js'; import { createColumn, WIDTH } from './index.js'; console.log(createColumn(WIDTH))`,
        'column.js': `export function createColumn(width) { return 'column ' + width }`,
        'width.js': `export const WIDTH = 80`,
      },
      format,
    )
    expect(library.runOutput('index')).toBe('column 80\n')
  })

  test('__dirname and __filename describe the output of their own module', async () => {
    const library = await buildLibrary(
      {
        'index.js': `import { paths } from './deep/paths.cjs'; console.log(paths.join('\\n'))`,
        'deep/paths.cjs': `exports.paths = [({ __dirname }).__dirname, __filename.toString()]`,
      },
      format,
      { platform: 'node', minify: true },
    )
    const expectedPaths = ['out/deep', `out/deep/paths${EXTENSIONS[format]}`].map(library.resolvePath)
    expect(library.runOutput('index')).toBe(`${expectedPaths.join('\n')}\n`)
  })

  test('inlines enums and constants, and drops type re-exports and unused pure calls', async () => {
    const library = await buildLibrary(
      {
        'index.ts': `import { Size, Ambient, LIMIT, create } from './values'; import * as all from './values'
          export { Shape } from './values'
          const unused = create()
          console.log(Size.Large, all.Size.Small, Ambient.A, LIMIT, all.LIMIT)`,
        'values.ts': `export const enum Size { Small, Large } export declare const enum Ambient { A = 7 }
          export const LIMIT = 3; export interface Shape {}
          /* @__NO_SIDE_EFFECTS__ */ export function create() { console.log('called') }`,
      },
      format,
      { minify: true },
    )
    expect(library.names).not.toContain('values')
    expect(library.runOutput('index')).toBe('1 0 7 3 3\n')
  })

  test('emits each helper once, and imports injected modules where they are used', async () => {
    const library = await buildLibrary(
      {
        'index.js': `import { load } from './load.js'; (async () => console.log(await load(), VERSION))()`,
        'load.js': `export async function load() { return require('./version.cjs') }`,
        'version.cjs': `module.exports = VERSION + 1`,
        'shim.js': `console.log('shim'); export let VERSION = 1`,
      },
      format,
      { target: 'es2016', inject: ['shim.js'] },
    )
    const helperFiles = Object.keys(library.result.metafile.outputs).filter(file =>
      /(var|function) __async\b/.test(library.readFile(file)),
    )
    expect(helperFiles).toEqual([expect.stringMatching(/^out\/helpers-/)])
    expect(library.runOutput('index')).toBe('shim\n2 1\n')
  })

  test('imports the output of each style sheet, and copies assets', async () => {
    const library = await buildLibrary(
      {
        'index.js': `import './theme/base.css'; export { default as styles } from './theme/button.module.css'
          export { default as logo } from './logo.png'`,
        'theme/base.css': `@import './reset.css'; body { background: url(../logo.png) }`,
        'theme/reset.css': `* { margin: 0 }`,
        'theme/button.module.css': `.primary { color: red }`,
        'logo.png': 'image',
      },
      format,
      { loader: { '.png': 'file' } },
    )
    expect(library.names.filter(name => name.startsWith('theme'))).toEqual([
      'theme/base.css',
      'theme/button.module.css',
      'theme/button_module.css',
    ])
    expect(library.readOutput('index')).toContain('"./theme/base.css"')
    expect(library.readOutput('theme/button.module.css')).toContain('"./button_module.css"')
    expect(library.readFile('out/theme/base.css')).toMatch(/margin: 0[^]*url\("\.\.\/logo-\w+\.png"\)/)
    const [className] = /button_\w*primary/.exec(library.readFile('out/theme/button_module.css'))
    expect(library.readOutput('theme/button.module.css')).toContain(className)
    expect(library.readOutput('logo.png')).toMatch(/"\.\/logo-\w+\.png"/)
  })

  test('has source maps, and a metafile that links the outputs', async () => {
    const library = await buildLibrary(
      {
        'src/index.ts': `export { fail } from './deep/fail'`,
        'src/deep/fail.ts': `import { name } from '../../config.cjs'\n\nexport function fail(): never {\n  throw name\n}`,
        'config.cjs': `exports.name = 'name'`,
      },
      format,
      { sourcemap: true, external: ['./config.cjs'] },
    )
    const extension = EXTENSIONS[format]
    const lines = library.readOutput('deep/fail').split('\n')
    const line = lines.findIndex(text => text.includes('throw'))
    const map = new SourceMap(JSON.parse(library.readFile(`out/deep/fail${extension}.map`)))
    expect(map.findEntry(line, lines[line].indexOf('throw'))).toMatchObject({
      originalSource: '../../src/deep/fail.ts',
      originalLine: 3,
    })
    const { outputs } = library.result.metafile
    const kind = format === 'esm' ? 'import-statement' : 'require-call'
    expect(outputs[`out/index${extension}`].imports).toContainEqual({ path: `out/deep/fail${extension}`, kind })
    expect(outputs[`out/deep/fail${extension}`].imports).toContainEqual({
      path: '../../config.cjs',
      kind,
      external: true,
    })
    expect(Object.keys(outputs[`out/deep/fail${extension}`].inputs)).toEqual(['src/deep/fail.ts'])
  })
})

test('defaults to ES modules, and leaves process.env.NODE_ENV to the application', async () => {
  const project = createProject({ 'index.js': `export const mode = process.env.NODE_ENV` })
  const { outputFiles } = await project.build({ preserveModules: true, bundle: undefined, outdir: 'out', write: false })
  expect(outputFiles.map(file => path.basename(file.path))).toEqual(['index.js'])
  expect(outputFiles[0].text).toMatch(/process\.env\.NODE_ENV[^]*export \{/)
})

test.each([
  [{ outdir: undefined }, 'Must use "outdir" with "preserveModules"'],
  [{ format: 'iife' }, 'Must use the "esm" or "cjs" format'],
  [{ minChunkSize: 1 }, 'Cannot use "manualChunks" or "minChunkSize"'],
  [{ entryNames: '[name]-[hash]' }, 'Cannot use "[hash]" in "entryNames"'],
  [{ entryPoints: { a: 'index.js', b: 'index.js' } }, 'Cannot use "index.js" as more than one entry point'],
  [{ format: 'cjs' }, 'Top-level await is not supported with "preserveModules"'],
])('rejects %j', async (options, expectedText) => {
  const project = createProject({ 'index.js': `import './wait.js'`, 'wait.js': `await 0` })
  const errors = await getErrors(project.build({ preserveModules: true, outdir: 'out', ...options }))
  expect(errors.map(error => error.text)).toEqual([expect.stringContaining(expectedText)])
})
