// What Vite's own optimizer accepts, through `rbundle/vite`.
'use strict'

const { createConsumer, getInstalledPath, createPackageFiles } = require('../support/consumer.js')
const { expectResult, getViteArgs, visitPage } = require('../support/pages.js')

/** An app that runs `src/main.js`. `config` is the source of Vite's options, and `plugins` of its other plugins. */
const createApp = (files, { config = '', plugins = '', options = '' } = {}) =>
  createConsumer({
    files: {
      'index.html': '<script type="module" src="/src/main.js"></script>',
      'vite.config.mjs': `import fs from 'node:fs'; import rbundle from 'rbundle/vite'
      export default { plugins: [rbundle(${options}), ${plugins}], ${config} }`,
      ...files,
    },
  })

/** Expects `window.result`, from pre-bundled files and without a second bundle. Returns the requested paths. */
async function expectApp(vite, app, expected) {
  let paths
  await visitPage(app, getViteArgs(getInstalledPath(`${vite}/bin/vite.js`)), async (page, { requests, log }) => {
    await expectResult(page, expected)
    expect(requests).toContainEqual(expect.stringContaining('/.vite/rbundle/'))
    expect(log()).not.toMatch(/rbundle added|error|warning/i)
    paths = requests
  })
  return paths
}

describe.each(['vite7', 'vite8'])('%s', vite => {
  test('resolves and compiles dependencies as Vite does', async () => {
    const app = createApp(
      {
        'package.json': '{ "type": "module", "imports": { "#legacy": "main-only" } }',
        ...createPackageFiles(
          'main-only',
          {
            'lib/main.js': 'exports.name = require("./name")',
            'lib/name.js': 'module.exports = "js"',
            'lib/name.mjs': '',
          },
          { main: 'lib/main.js' },
        ),
        ...createPackageFiles('single', { 'index.js': 'export const copy = "root"' }),
        ...createPackageFiles('single', { 'index.js': 'export const copy = "nested"' }, {}, 'node_modules/user/'),
        ...createPackageFiles(
          'dual',
          {
            'main.js': 'exports.__esModule = true; exports.default = () => "dual"',
            'module.mjs': 'export default () => "dual"',
          },
          { exports: { import: './module.mjs', require: './main.js' } },
        ),
        ...createPackageFiles(
          'user',
          {
            'index.js': `exports.values = [require('single').copy, require('main-only').name, require('server-only'), require('dual').default()]
          exports.load = () => require('absent')
          exports.loadLocale = name => require('./locales/' + name)`,
            'locales/en.js': 'module.exports = "en"',
            ...(vite === 'vite8' && {
              'locales/en.js.map': '{ "version": 3, "mappings": "" }',
              'locales/en.d.ts': 'export const name: string',
            }),
          },
          { browser: { 'server-only': false } },
        ),
        ...createPackageFiles('modern', {
          'index.js': "export function dispose() { using resource = null }; export { value } from 'virtual:value'",
        }),
        'src/main.js': `import { name } from '#legacy'; import { values, load, loadLocale } from 'user'; import dual from 'dual'
        import { dispose, value } from 'modern'
        const message = await Promise.try(load).catch(error => error.message)
        window.result = [name, ...values, dual(), message, loadLocale('en.js'), value, /using resource/.test(dispose)]`,
      },
      {
        config: "resolve: { dedupe: ['single'] }",
        plugins:
          "{ name: 'value', resolveId: id => id === 'virtual:value' ? '\\0value' : null, load: id => id === '\\0value' ? 'export const value = 7' : null }",
      },
    )
    await expectApp(vite, app, ['js', 'root', 'js', {}, 'dual', 'dual', 'Cannot find module "absent"', 'en', 7, false])
  })

  test("leaves a dependency's assets, style sheets and URLs to Vite", async () => {
    const app = createApp(
      {
        ...createPackageFiles('theme', { 'theme.css': 'body { order: 3 }' }, { exports: { './style': './theme.css' } }),
        ...createPackageFiles('media', {
          'index.js': `import './a.pcss'; import 'theme/style'; import pdf from './a.pdf'; import cursor from './a.cur'; import text from './a.txt'
          import required from './required.cjs'
          export const urls = [pdf, cursor, text, required, new URL('my data.bin', import.meta.url),
            new URL('./sub/', import.meta.url) + 'b.bin', new URL('theme/style', import.meta.url) + '?direct']
          export const workers = [new Worker(new URL('./module.js', import.meta.url), { type: 'module' }), new Worker(new URL('sub/classic.js', import.meta.url))]`,
          'required.cjs': "module.exports = require('./a.pdf').default",
          'module.js': "import { name } from './sub/index.js'; onmessage = () => postMessage(name)",
          'sub/index.js': "export const name = 'module'",
          'sub/classic.js': "importScripts('./script.js'); onmessage = () => postMessage(scriptName)",
          'sub/script.js': "var scriptName = 'classic'",
          'a.pcss': 'body { z-index: 7 }',
          'a.pdf': 'pdf',
          'a.cur': 'cur',
          'a.txt': 'txt',
          'my data.bin': 'data',
          'sub/b.bin': 'b',
        }),
        'src/main.js': `import { urls, workers } from 'media'
        const { zIndex, order } = getComputedStyle(document.body)
        window.result = await Promise.all([zIndex, order, ...urls.map(async url => (await fetch(url)).text()),
          ...workers.map(worker => new Promise(resolve => { worker.onmessage = event => resolve(event.data); worker.postMessage(0) }))])`,
      },
      { config: "base: '/app/'" },
    )
    const styleSheet = expect.stringContaining('order: 3')
    await expectApp(vite, app, ['7', '3', 'pdf', 'cur', 'txt', 'pdf', 'data', 'b', styleSheet, 'module', 'classic'])
  })

  test("finds dependencies through nested pages, Vite's plugins and import.meta.glob", async () => {
    const createPackage = name => createPackageFiles(name, { 'index.js': `exports.name = '${name}'` })
    const app = createApp(
      {
        ...createPackage('a'),
        ...createPackage('b'),
        ...createPackage('c'),
        ...createPackageFiles('framework', { 'runtime.js': "export { name } from 'a'" }),
        ...createPackageFiles('broken', { 'index.js': 'let let' }),
        'admin/index.html': '<script type="module">import \'c\'</script>',
        'dist/index.html': '<script type="module">import \'broken\'</script>',
        'src/main.js': `import { name } from '~hidden'; import './sample.js?raw'
        const [page] = Object.values(import.meta.glob(['./pages/*.js', '!**/draft.js'], { eager: true }))
        window.result = [name, page.name]`,
        'src/sample.js': "import 'broken'",
        'src/pages/draft.js': "import 'broken'",
        'src/pages/home.js': "export { name } from 'b'",
      },
      {
        plugins:
          "{ name: 'tilde', resolveId: id => id === '~hidden' ? process.cwd() + '/node_modules/framework/runtime.js' : null }",
      },
    )
    await expectApp(vite, app, ['a', 'b'])
    expect(app.listFiles('node_modules/.vite/rbundle')).toContainEqual(expect.stringMatching(/^c_/))
  })

  test('runs esbuildOptions for optimizeDeps.extensions, and never serves the output of old plugin options', async () => {
    const app = createApp(
      {
        ...createPackageFiles(
          'widgets',
          {
            'index.widget': "export { default } from './inner.widget'",
            'inner.widget': 'export default [@stage, FLAG]',
          },
          { main: 'index.widget' },
        ),
        'src/main.js': "import widget from 'widgets'; window.result = widget",
      },
      {
        config: `optimizeDeps: { extensions: ['.widget'], esbuildOptions: { define: { FLAG: '1' }, plugins: [{ name: 'widget', setup(build) {
        build.onLoad({ filter: /\\.widget$/ }, ({ path }) => ({ contents: fs.readFileSync(path, 'utf8').replace('@stage', fs.readFileSync('stage.json')) }))
      } }] } }`,
      },
    )
    for (const stage of ['staging', 'production']) {
      app.writeFiles({ 'stage.json': JSON.stringify(stage) })
      expect(await expectApp(vite, app, [stage, 1])).not.toContainEqual(expect.stringContaining('.widget'))
    }
  })

  test("applies the plugin's own options over Vite's", async () => {
    const app = createApp(
      {
        ...createPackageFiles(
          'a',
          { 'index.js': '', 'custom.js': "import text from './a.txt'; export default [text, FLAG]", 'a.txt': 'text' },
          { exports: { custom: './custom.js', default: './index.js' } },
        ),
        'src/main.js': "import value from 'a'; window.result = value",
      },
      { options: "{ conditions: ['custom'], loader: { '.txt': 'text' }, define: { FLAG: '2' } }" },
    )
    await expectApp(vite, app, ['text', 2])
  })

  test('bundles a dependency that a plugin registers', async () => {
    const app = createApp(
      {
        ...createPackageFiles('legacy', { 'index.js': 'exports.value = 1' }),
        'src/main.js': "import { value } from 'virtual:legacy'; window.result = value",
      },
      {
        plugins: `{ name: 'register', resolveId(id, importer, { scan }) {
        if (id !== 'virtual:legacy' || scan) return
        const optimizer = this.environment.depsOptimizer
        return optimizer.getOptimizedDepId(optimizer.registerMissingImport('legacy', process.cwd() + '/node_modules/legacy/index.js'))
      } }`,
      },
    )
    await visitPage(app, getViteArgs(getInstalledPath(`${vite}/bin/vite.js`)), page => expectResult(page, 1))
  })
})

describe('rolldownOptions', () => {
  test('run plugins', async () => {
    const app = createApp(
      {
        ...createPackageFiles('real', { 'index.js': "export default 'real'" }),
        ...createPackageFiles('a', {
          'index.js': `import virtual from 'virtual:typed'; import real from 'fake'; import query from './query.data?upper'; import skipped from './skipped.js'
          export default [virtual, real, query, 'STEP', skipped, PHASE, globalThis.banner]`,
          'skipped.js': "export default 'STEP'",
          'query.data': 'data',
        }),
        'src/main.js': "import value from 'a'; window.result = value",
      },
      {
        config: `optimizeDeps: { rolldownOptions: { plugins: [[false, Promise.resolve({
        name: 'modules',
        banner: 'globalThis.banner = true;',
        options: options => ({ ...options, transform: { define: { PHASE: JSON.stringify(options.plugins.some(({ name }) => name === 'vite:dep-scan:resolve') ? 'scan' : 'bundle') } } }),
        async resolveId(id, importer) {
          if (id === 'virtual:typed') return '\\0typed'
          if (id === 'fake') return this.resolve('real', importer)
          if (id.endsWith('?upper')) return importer.replace('index.js', 'query.data?upper')
        },
        load(id) {
          if (id === '\\0typed') return { code: 'export default 1 as number', moduleType: 'ts' }
          if (id.endsWith('?upper')) return 'export default ' + JSON.stringify(fs.readFileSync(id.split('?')[0], 'utf8').toUpperCase())
        },
        transform: { filter: { id: { include: '**/a/*.js', exclude: /skipped/ }, code: 'STEP' }, handler: code => code.replace('STEP', 'STEP second') },
      })], {
        name: 'first',
        transform: { order: 'pre', filter: { id: /a.index/ }, handler(code) { return { code: code.replace('STEP', 'STEP ' + this.parse(code).type) } } },
      }] } }`,
      },
    )
    await expectApp('vite8', app, [1, 'real', 'DATA', 'STEP second Program', 'STEP', 'bundle', true])
  })

  test('convert options', async () => {
    const app = createApp(
      {
        ...createPackageFiles('shim', { 'index.js': "export const Shim = 'shim'; export const h = tag => tag" }),
        ...createPackageFiles('kept', { 'index.js': 'export const url = import.meta.url' }),
        ...createPackageFiles('a', {
          'index.js': `import { Shim as aliased } from 'missing'; import text from './a.glsl'; import { url } from 'kept'; import platform from './platform'
          export default [aliased, text, url.includes('/kept/'), platform, Shim, <b />]`,
          'a.glsl': 'glsl',
          'platform.web.js': "export default 'web'",
          'platform.js': "export default 'native'",
        }),
        'src/main.js': "import value from 'a'; window.result = value",
      },
      {
        config: `optimizeDeps: { rolldownOptions: {
        external: [/^kept$/], moduleTypes: { '.glsl': 'text' }, resolve: { alias: { missing: 'shim' }, extensions: ['.web.js', '.js'] },
        transform: { inject: { Shim: ['shim', 'Shim'], h: ['shim', 'h'] }, jsx: { runtime: 'classic', pragma: 'h' } },
      } }`,
      },
    )
    await expectApp('vite8', app, ['shim', 'glsl', true, 'web', 'shim', 'b'])
  })

  test.each([
    ['the renderChunk hook', "plugins: [{ name: 'a', renderChunk: code => code }]"],
    ['this.getModuleInfo()', "plugins: [{ name: 'a', transform(code, id) { this.getModuleInfo(id) } }]"],
    ['optimizeDeps.rolldownOptions.shimMissingExports', 'shimMissingExports: true'],
  ])('with %s are left to Vite', async (feature, options) => {
    const files = {
      ...createPackageFiles('a', { 'index.js': 'exports.value = 1' }),
      'src/main.js': "import { value } from 'a'; window.result = value",
    }
    const app = createApp(files, { config: `optimizeDeps: { rolldownOptions: { ${options} } }` })
    await visitPage(app, getViteArgs(getInstalledPath('vite8/bin/vite.js')), async (page, { requests, log }) => {
      await expectResult(page, 1)
      expect(requests).toContain('/node_modules/.vite/deps/a.js')
      expect(log()).toContain(`rbundle does not support ${feature}`)
    })
  })
})
