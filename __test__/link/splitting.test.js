// Code splitting: chunk names and contents, and the chunk loader in Chromium. graphs.test.js checks evaluation order.
'use strict'

const fs = require('node:fs')
const http = require('node:http')
const path = require('node:path')
const { gzipSync } = require('node:zlib')
const acorn = require('acorn')
const { launchChromium } = require('../support/chromium.js')
const { PACKAGE_DIRECTORY, createList, createProject, runNode } = require('../support/index.js')

const SPLIT_OPTIONS = { splitting: true, format: 'esm', outdir: 'out' }

async function buildOutputs(files, options) {
  const { outputFiles } = await createProject(files).build({ ...SPLIT_OPTIONS, write: false, ...options })
  return Object.fromEntries(outputFiles.map(file => [path.basename(file.path), file.text]))
}

describe('chunks', () => {
  const files = {
    'a.js': "import('./page'); import('./other')",
    'page.js': "import('./leaf')",
    'leaf.js': "console.log('leaf')",
    'other.js': "console.log('other')",
  }

  test('a hash changes exactly when the chunk or one of its dependencies changes', async () => {
    const before = Object.keys(await buildOutputs(files))
    const after = Object.keys(await buildOutputs({ ...files, 'leaf.js': "console.log('changed')" }))
    expect(
      after
        .filter(name => !before.includes(name))
        .map(name => name.split('-')[0])
        .sort(),
    ).toEqual(['leaf', 'page'])
  })

  test.each([true, false])(
    '"module-preload": %s decides whether import() preloads a shared chunk',
    async isSupported => {
      const sources = {
        'main.js': "import('./a'); import('./b')",
        'a.js': "import './shared'",
        'b.js': "import './shared'",
        'shared.js': 'console.log(1)',
      }
      const outputs = await buildOutputs(sources, { supported: { 'module-preload': isSupported } })
      expect(outputs['main.js'].includes('modulepreload')).toBe(isSupported)
    },
  )

  test('a shared module is wrapped only if it would otherwise be evaluated out of order', async () => {
    const entryPoints = ['a.js', 'b.js']
    const shared = { 'b.js': "import './shared'", 'shared.js': 'greet()', 'setup.js': 'setUp()' }
    const isWrapped = async entrySource =>
      Object.values(await buildOutputs({ 'a.js': entrySource, ...shared }, { entryPoints }))
        .join()
        .includes('init_shared')
    expect(await isWrapped("import './shared'; import './setup'")).toBe(false)
    expect(await isWrapped("import './setup'; import './shared'")).toBe(true)
  })

  test('manualChunks creates a named chunk for packages and their dependencies', async () => {
    const outputs = await buildOutputs(
      {
        'a.js': "import 'p'; f('own')",
        'node_modules/p/index.js': "import 'q'; f('in p')",
        'node_modules/q/index.js': "f('in q')",
      },
      { manualChunks: { vendor: ['p'] }, chunkNames: '[name]' },
    )
    expect(outputs['vendor.js']).toMatch(/in q[^]*in p/)
    expect(outputs['a.js']).not.toMatch(/in [pq]/)
  })

  test('minChunkSize merges a small chunk into one that is loaded with it', async () => {
    const sharedImports = "import './all'; import './two'"
    const sources = {
      'a.js': sharedImports,
      'b.js': sharedImports,
      'c.js': "import './all'",
      'all.js': 'f(1)',
      'two.js': 'f(2)',
    }
    const countOutputs = async options =>
      Object.keys(await buildOutputs(sources, { entryPoints: ['a.js', 'b.js', 'c.js'], ...options })).length
    expect([await countOutputs(), await countOutputs({ minChunkSize: 1000 })]).toEqual([5, 4])
  })

  test('with many dependencies, the script loader requests them before the imported chunk arrives', async () => {
    const indices = Array.from({ length: 40 }, (_, index) => index)
    const project = createProject({
      'main.js': `Promise.all([${indices.map(index => `import('./route${index}.js')`)}]).then(routes => console.log(routes.map(route => route.sum).join()))`,
      ...Object.fromEntries(indices.map(index => [`shared${index}.js`, 'export const value = [1].length'])),
      ...Object.fromEntries(
        indices.map(index => {
          const imported = indices.slice(0, 20).map(step => (index + step) % 40)
          return [
            `route${index}.js`,
            `${imported.map(id => `import { value as v${id} } from './shared${id}.js';`).join('')} export const sum = v${imported.join(' + v')}`,
          ]
        }),
      ),
      'host.js':
        'let count = 0; globalThis.self = { location: __dirname + "/out/", importScripts: url => (count++, require(url)) }; require("./out/main.js"); console.log(count)',
    })
    await project.build({ format: 'iife', splitting: true, minify: true, outdir: 'out' })
    const chunkCount = project.listFiles('out').length - 1
    expect(project.runFile('host.js')).toBe(`${chunkCount}\n${indices.map(() => 20)}\n`)
  })

  test('an entry chunk lists the dependencies of its routes in a few bytes each, up to a limit', async () => {
    const routeCount = 200
    const createRoute = (index, importCount) =>
      createList(
        importCount,
        step => `export { value as value${step} } from './shared${(index * 7 + step) % routeCount}.js'`,
      ).join('\n')
    const createSources = importCount =>
      Object.fromEntries([
        ['main.js', `globalThis.routes = [${createList(routeCount, index => `() => import('./route${index}.js')`)}]`],
        ...createList(routeCount, index => [`route${index}.js`, createRoute(index, importCount)]),
        ...createList(routeCount, index => [`shared${index}.js`, `export const value = Math.random() + ${index}`]),
      ])
    for (const format of ['esm', 'iife']) {
      const getEntrySize = async importCount =>
        (await buildOutputs(createSources(importCount), { format, minify: true }))['main.js'].length
      const sizeWithoutLists = await getEntrySize(60)
      expect(sizeWithoutLists).toBeLessThan(60 * routeCount)
      expect(await getEntrySize(30)).toBeLessThan(sizeWithoutLists + 5 * 30 * routeCount)
    }
  })

  test('the loader is ES5, under 1 kB, and absent when nothing is split', async () => {
    const options = { format: 'iife', minify: true }
    const { 'a.js': code } = await buildOutputs({ 'a.js': "import('./b')", 'b.js': 'f()' }, options)
    acorn.parse(code, { ecmaVersion: 5 })
    expect(gzipSync(code).length).toBeLessThanOrEqual(1000)
    expect(await buildOutputs({ 'a.js': 'f()' }, options)).toEqual({ 'a.js': '(()=>{f()})();\n' })
  })
})

describe('the script loader', () => {
  const SOURCES = {
    'main.js':
      "import { runs } from './shared'; self.app = { runs, load: () => import('./page') }; (self.apps ||= []).push(self.app)",
    'second.js': "import { runs } from './shared'; self.second = runs",
    'page.js': "import { runs } from './shared'; runs.push('page'); export const value = 42",
    'shared.js': "export const runs = ['shared']",
  }
  let browser
  const servers = []

  beforeAll(async () => {
    browser = await launchChromium()
  })
  afterAll(async () => {
    await browser?.close()
    for (const server of servers) server.close().closeAllConnections()
  })

  /** Serves the output under any top-level directory, and opens the page. `intercept` may handle a request instead. */
  async function openPage({ body, options, headers, intercept = () => false }) {
    const project = createProject(SOURCES)
    await project.build({
      ...SPLIT_OPTIONS,
      format: 'iife',
      entryPoints: ['main.js', 'second.js'],
      chunkNames: 'chunks/[name]-[hash]',
      ...options,
    })
    const requests = []
    const server = http.createServer((request, response) => {
      requests.push(request.url)
      const file = project.resolvePath(request.url.replace(/^\/\w+/, 'out'))
      if (request.url === '/')
        response
          .writeHead(200, { 'content-type': 'text/html', ...headers })
          .end(body?.(project) ?? '<script src="/app/main.js"></script>')
      else if (intercept(request.url, response)) return
      else if (fs.statSync(file, { throwIfNoEntry: false })?.isFile())
        response.writeHead(200, { 'content-type': 'text/javascript' }).end(fs.readFileSync(file))
      else response.writeHead(404).end()
    })
    servers.push(server)
    await new Promise(resolve => server.listen(0, '127.0.0.1', resolve))
    const page = await browser.newPage()
    await page.goto(`http://127.0.0.1:${server.address().port}/`)
    return { page, countRequests: name => requests.filter(url => url.includes(`/${name}-`)).length }
  }

  const waitForPage = (page, condition = () => globalThis.app) => page.waitForFunction(condition, null, { polling: 20 })
  const loadChunk = page =>
    page.evaluate(() =>
      globalThis.app.load().then(
        module => module.value,
        ({ name, type, request }) => ({ name, type, request }),
      ),
    )

  test('loads a chunk on demand, once', async () => {
    const { page, countRequests } = await openPage({})
    await waitForPage(page)
    expect(countRequests('page')).toBe(0)
    expect(await Promise.all([loadChunk(page), loadChunk(page)])).toEqual([42, 42])
    expect([await loadChunk(page), countRequests('page'), await page.evaluate('app.runs')]).toEqual([
      42,
      1,
      ['shared', 'page'],
    ])
  })

  test('accepts chunks that load before their entry chunk, and shares modules between entry points', async () => {
    const body = project =>
      [...project.listFiles('out/chunks').map(name => `chunks/${name}`), 'main.js', 'second.js']
        .map(name => `<script src="/app/${name}"></script>`)
        .join('')
    const { page, countRequests } = await openPage({ body })
    expect([await loadChunk(page), countRequests('page'), await page.evaluate('second === app.runs')]).toEqual([
      42,
      1,
      true,
    ])
  })

  test.each([
    ['error', response => response.writeHead(404).end()],
    ['missing', response => response.writeHead(200, { 'content-type': 'text/javascript' }).end('')],
    ['timeout', response => setTimeout(() => response.writeHead(404).end(), 3000)],
  ])('rejects with a ChunkLoadError of type %s, and retries on the next import', async (type, fail) => {
    let failedResponse
    const intercept = (url, response) =>
      url.includes('/page-') &&
      !failedResponse &&
      (failedResponse = new Promise(resolve => fail(response.on('close', resolve))))
    const { page } = await openPage({ intercept, options: { chunkLoadTimeout: 2000 } })
    await waitForPage(page)
    expect(await loadChunk(page)).toEqual({
      name: 'ChunkLoadError',
      type,
      request: expect.stringMatching(/^http:.*\/app\/chunks\/page-/),
    })
    await failedResponse
    await page.waitForTimeout(200)
    expect(await loadChunk(page)).toBe(42)
  })

  test('propagates the nonce of a strict content security policy', async () => {
    const body = () => '<script nonce="abc" src="/app/main.js"></script>'
    const { page } = await openPage({ body, headers: { 'content-security-policy': "script-src 'nonce-abc'" } })
    while (!(await page.evaluate(() => !!globalThis.app))) await page.waitForTimeout(20)
    expect(await loadChunk(page)).toBe(42)
  })

  test('works in a worker', async () => {
    const footer = {
      js: 'if (self.app && !self.asked) self.asked = 1, app.load().then(module => postMessage(module.value))',
    }
    const { page } = await openPage({
      body: () => '<script>new Worker("/app/main.js").onmessage = event => self.app = event.data</script>',
      options: { footer },
    })
    await waitForPage(page)
    expect(await page.evaluate('app')).toBe(42)
  })

  test('isolates two applications on one page', async () => {
    const { page } = await openPage({
      body: () => '<script src="/one/main.js"></script><script src="/two/main.js"></script>',
    })
    await waitForPage(page, () => globalThis.apps?.length === 2)
    expect(await page.evaluate('apps[0].load().then(() => apps.map(app => app.runs.join()))')).toEqual([
      'shared,page',
      'shared',
    ])
  })

  test('runs the example', async () => {
    const example = path.join(PACKAGE_DIRECTORY, 'examples/split')
    runNode([path.join(example, 'build.js')])
    const page = await browser.newPage()
    await page.goto(`file://${example}/index.html`)
    await page.getByText('15 visits').waitFor()
    await page.click('button')
    await page.getByText('#######').waitFor()
    expect(await page.textContent('pre')).toBe('###\n#######\n#####')
  })
})
