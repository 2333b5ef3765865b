// `rbundle/prebundle`: what it finds, and how the modules that it makes behave.
'use strict'

const { pathToFileURL } = require('node:url')
const { prebundle } = require('../../lib/prebundle/index.js')
const { createPackageFiles } = require('../support/consumer.js')
const { createProject, runNode } = require('../support/index.js')

const createSimplePackages = (...names) =>
  Object.assign({}, ...names.map(name => createPackageFiles(name, { 'index.js': `export default '${name}'` })))

/** Prebundles `include`, and evaluates `expression` in Node with the modules in the array `m`. */
async function evaluateBundle(files, include, expression, options) {
  const app = createProject({ ...files, 'cache/package.json': '{ "type": "module" }' })
  const { manifest } = await prebundle({ root: app.directory, cacheDir: 'cache', include, ...options })
  const urls = include.map(name => pathToFileURL(app.resolvePath(`cache/${manifest.dependencies[name].file}`)))
  const script = `const m = await Promise.all(${JSON.stringify(urls)}.map(url => import(url))); console.log(JSON.stringify(${expression}))`
  return JSON.parse(runNode(['--input-type=module', '--eval', script]))
}

describe('the search', () => {
  test('follows pages, components and path aliases', async () => {
    const app = createProject({
      ...createSimplePackages(
        'inline',
        'rooted',
        'relative',
        'lazy',
        'aliased',
        'in-template',
        '@scope/name',
        'commented',
        'classic',
        'types',
        'skipped',
      ),
      ...createPackageFiles('styles', { 'a.css': 'a {}' }),
      'index.html': `\ufeff<!-- <script type="module">import 'commented'</script> -->\r
        <script>import('classic')</script><script type=module src=https://example.invalid/a.js></script>
        <SCRIPT data-x=">" TYPE='module'>import 'inline'</SCRIPT><script type="module" src="/src/main.ts"></script>`,
      'other.html': '<script src="src/other.js" type="module"></script>',
      'tsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
      'src/main.ts': `import 'rooted'; import type T from 'types'; import '@/aliased'; import 'styles/a.css'; import 'skipped/index.js'
        import logo from './logo.svg?url'; import App from './App.vue'; console.log(logo, App, import('lazy'))`,
      'src/aliased.js': "import 'aliased'; import '@scope/name'",
      'src/other.js': "import 'relative'",
      'src/logo.svg': '<svg/>',
      'src/App.vue':
        '<template><Unused /></template><script setup lang="ts">\nimport Unused from "in-template"\n</script>',
    })
    const { manifest, importMap, warnings } = await prebundle({ root: app.directory, exclude: ['skipped'] })
    expect(warnings).toEqual([])
    expect(Object.keys(manifest.dependencies)).toEqual([
      '@scope/name',
      'aliased',
      'in-template',
      'inline',
      'lazy',
      'relative',
      'rooted',
    ])
    expect(importMap.imports.lazy).toBe(`/node_modules/.rbundle/${manifest.dependencies.lazy.file}`)
    expect(manifest.dependencies.lazy).toMatchObject({
      exports: ['default'],
      commonjs: false,
      source: app.resolvePath('node_modules/lazy/index.js'),
    })
  })

  test("reports the app's errors and continues", async () => {
    const app = createProject({
      ...createSimplePackages('a'),
      'main.js': "import './broken.js'\nimport 'absent'\nimport 'a'",
      'broken.js': 'let let',
    })
    const { manifest, warnings } = await prebundle({ root: app.directory, entries: ['main.js'] })
    expect(Object.keys(manifest.dependencies)).toEqual(['a'])
    expect(warnings.map(({ location }) => `${location.file}:${location.line}`)).toEqual(['broken.js:1', 'main.js:2'])
  })

  test('gives each version of a package its scope', async () => {
    const app = createProject({
      ...createSimplePackages('a'),
      ...createPackageFiles('a', { 'index.js': 'export const newer = 1' }, {}, 'my app/'),
      'main.js': "import 'a'; import './my app/main.js'",
      'my app/main.js': "import 'a'",
    })
    const { manifest, importMap } = await prebundle({ root: app.directory, entries: ['main.js'], base: '/deps' })
    expect(manifest.dependencies.a.exports).toEqual(['default'])
    expect(manifest.scopes['my app'].a.exports).toEqual(['newer'])
    expect(importMap.scopes['/my%20app/']).toEqual({ a: `/deps/${manifest.scopes['my app'].a.file}` })
  })

  test('takes patterns, which pass over node_modules and the cache', async () => {
    const app = createProject({
      ...createSimplePackages('a', 'b', 'c', 'd'),
      'src/a.js': "import 'a'",
      'src/[id]/b.tsx': "import 'b'",
      'src/c.test.js': "import 'c'",
      'node_modules/a/demo.js': "import 'd'",
      'cache/old.js': "import 'd'",
    })
    const found = async entries =>
      Object.keys((await prebundle({ root: app.directory, cacheDir: 'cache', entries })).manifest.dependencies)
    expect(await found(['**/*.{js,tsx}', '!**/*.test.js'])).toEqual(['a', 'b'])
    expect(await found(['src/[id]/b.tsx'])).toEqual(['b'])
  })

  test('finds a package behind a #name', async () => {
    const app = createProject({
      ...createSimplePackages('a', 'b'),
      'package.json': '{ "imports": { "#package": "a", "#own": "./own.js" } }',
      'main.js': "import '#package'; import '#own'; new URL('b/index.js', import.meta.url)",
      'own.js': '',
    })
    expect(Object.keys((await prebundle({ root: app.directory, entries: ['main.js'] })).importMap.imports)).toEqual([
      '#package',
    ])
  })

  test('expands patterns in include, by files or by exports', async () => {
    const icons = { 'icons/a.js': '', 'icons/a.d.ts': '', 'icons/a.css': '', 'icons/solid/b.js': '', 'other.js': '' }
    const exports = {
      '.': './other.js',
      './other': './other.js',
      './i/*': { types: './icons/*.d.ts', default: './icons/*.js' },
    }
    const app = createProject({
      ...createPackageFiles('plain', icons),
      ...createPackageFiles('mapped', icons, { exports }),
    })
    const { manifest, warnings } = await prebundle({
      root: app.directory,
      include: ['plain/icons/*', 'mapped/i/**', 'plain>mapped/{other,none}'],
    })
    expect(warnings).toEqual([])
    expect(Object.keys(manifest.dependencies)).toEqual([
      'mapped',
      'mapped/i/a',
      'mapped/i/solid/b',
      'plain > mapped',
      'plain > mapped/other',
      'plain/icons/a.js',
    ])
  })

  test('may find nothing', async () => {
    expect((await prebundle({ root: createProject().directory })).importMap).toEqual({ imports: {}, scopes: {} })
  })

  test.each([
    [{ entry: [] }, '"entry"'],
    [{ include: 'a' }, '"include" must be an array'],
    [{ entries: ['absent.html'] }, 'absent.html'],
    [{ plugins: 1 }, '"plugins" must be an array'],
    [{ define: 1 }, '"define"'],
  ])('rejects %j', (options, message) =>
    expect(prebundle({ root: createProject().directory, ...options })).rejects.toThrow(message),
  )
})

describe('the modules', () => {
  test('have the named exports of CommonJS', async () => {
    const files = {
      ...createPackageFiles('plain', {
        'index.js': "exports.a = 1; exports.class = 2; exports['x-y'] = 3; exports.exported = 4",
      }),
      ...createPackageFiles('compiled', {
        'index.js': `Object.defineProperty(exports, '__esModule', { value: true }); exports.default = 'own'
          const __exportStar = (from, to) => Object.assign(to, from);
          \n__exportStar(require('plain'), exports)`,
      }),
      ...createPackageFiles('modes', {
        'index.js':
          "if (process.env.NODE_ENV !== 'production') module.exports = require('./dev'); else module.exports = require('./prod')",
        'dev.js': 'exports.debug = true',
        'prod.js': '',
      }),
      ...createPackageFiles('starred', {
        'index.js': "export * from './inner.js'; export const a = 'own'",
        'inner.js': "export * from 'plain'",
      }),
      ...createPackageFiles('opaque', { 'index.js': 'module.exports = (() => ({ hidden: 5 }))()' }),
    }
    const plain = { a: 1, class: 2, 'x-y': 3, exported: 4 }
    const include = ['plain', 'compiled', 'modes', 'starred', 'opaque']
    expect(await evaluateBundle(files, include, 'm', { namedExports: { opaque: ['hidden'] } })).toEqual([
      { ...plain, default: plain },
      { ...plain, default: 'own' },
      { debug: true, default: { debug: true } },
      { ...plain, a: 'own' },
      { hidden: 5, default: { hidden: 5 } },
    ])
    expect(await evaluateBundle(files, ['plain'], 'm', { namedExports: false })).toEqual([{ default: plain }])
  })

  test('may await at the top level, with no import or export', async () => {
    const files = createPackageFiles('setup', { 'index.js': 'globalThis.ready = await true' }, { type: 'module' })
    expect(await evaluateBundle(files, ['setup'], 'ready')).toBe(true)
  })

  test('share one copy of each dependency', async () => {
    const files = {
      ...createPackageFiles(
        'dual',
        { 'main.js': 'exports.state = {}', 'module.js': 'export const state = {}' },
        { main: 'main.js', module: 'module.js' },
      ),
      ...createPackageFiles('shared', { 'index.js': 'export const state = {}' }),
      ...createPackageFiles('a', {
        'index.js': "exports.dual = require('dual').state; exports.shared = require('shared').state",
      }),
      ...createPackageFiles('b', { 'index.js': "export { state } from 'shared'" }),
    }
    const expression =
      '[m[0].shared === m[1].state, m[0].dual === m[2].state, m[3].state === m[1].state, m[4] === m[3]]'
    expect(await evaluateBundle(files, ['a', 'b', 'dual', 'shared', 'shared/index.js'], expression)).toEqual([
      true,
      true,
      true,
      true,
    ])
  })

  test('reach excluded, nested, built-in and absent packages', async () => {
    const files = {
      ...createPackageFiles('kept', { 'index.js': 'export const url = import.meta.url' }, { type: 'module' }),
      ...createPackageFiles('nested', { 'index.js': 'exports.depth = 2' }, {}, 'node_modules/a/'),
      ...createPackageFiles(
        'a',
        {
          'index.js':
            "exports.url = require('kept').url; exports.fs = require('fs'); exports.peer = () => require('peer')",
        },
        { peerDependenciesMeta: { peer: { optional: true } } },
      ),
    }
    const expression =
      '[m[0].url, m[0].fs, m[1].depth, await Promise.resolve().then(m[0].peer).catch(error => error.message)]'
    expect(await evaluateBundle(files, ['a', 'a > nested'], expression, { exclude: ['kept'] })).toEqual([
      expect.stringMatching(/node_modules\/kept\/index.js$/),
      {},
      2,
      'The optional dependency "peer" is not installed',
    ])
  })

  test.each(['bundle', 'external'])(
    'come with the files and workers that their URLs refer to (assets: %s)',
    async assets => {
      const files = createPackageFiles('codec', {
        'index.js': `export const data = new URL('data.wasm', import.meta.url)
        export const start = () => new Worker(new URL('./worker.js', import.meta.url), { type: 'module' })`,
        'data.wasm': 'bytes',
        'worker.js': "import { name } from './name.js'; globalThis.workerName = name",
        'name.js': "export const name = 'worker'",
      })
      const expression = `[fs.readFileSync(m[0].data, 'utf8'),
      (globalThis.Worker = function (url) { return import(url) }, await m[0].start(), workerName)]`
      expect(await evaluateBundle(files, ['codec'], expression, { assets })).toEqual(['bytes', 'worker'])
    },
  )

  test('follow a plugin that converts CommonJS to an ES module', async () => {
    const setup = build => build.onLoad({ filter: /legacy/ }, () => ({ contents: 'export const converted = 1' }))
    const files = createPackageFiles('legacy', { 'index.js': 'exports.original = 1' })
    expect(await evaluateBundle(files, ['legacy'], 'm', { plugins: [{ name: 'convert', setup }] })).toEqual([
      { converted: 1 },
    ])
  })

  test('come with their style sheets and assets', async () => {
    const app = createProject(
      createPackageFiles('ui', {
        'index.js': "import './ui.css'",
        'ui.css': 'a { background: url(a.png) }',
        'a.png': 'png',
      }),
    )
    const { manifest } = await prebundle({ root: app.directory, include: ['ui'], cacheDir: 'cache' })
    const image = /url\("?\.\/([^")]+)/.exec(app.readFile(`cache/${manifest.dependencies.ui.css}`))[1]
    expect(app.readFile(`cache/${image}`)).toBe('png')
  })
})
