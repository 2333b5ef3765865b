// How chunks and their style sheets load in Chromium. splitting.test.js covers the script loader's own behaviour.
'use strict'

const fs = require('node:fs')
const http = require('node:http')
const path = require('node:path')
const { launchChromium } = require('../support/chromium.js')
const { createList, createProject } = require('../support/index.js')
const { waitUntil } = require('../support/waiting.js')

const CONTENT_TYPES = { '.css': 'text/css', '.html': 'text/html', '.js': 'text/javascript' }
const PAGE = '<!doctype html><script type="module" src="/main.js"></script><p class="target">'

let browser
const servers = []

beforeAll(async () => {
  browser = await launchChromium()
})
afterAll(async () => {
  await browser?.close()
  for (const server of servers) server.close().closeAllConnections()
})

/**
 * Builds `files` and serves the output. `intercept(url, respond, response)` decides when and how a request is answered.
 */
async function serveBuild(files, { options, headers, intercept = (url, respond) => respond() } = {}) {
  const project = createProject(files)
  await project.build({ outdir: 'out', ...options })
  const requests = []
  const server = http.createServer((request, response) => {
    const file = project.resolvePath(`out${request.url}`)
    if (!fs.existsSync(file)) return response.writeHead(404).end()
    requests.push(request.url)
    const respond = () =>
      response
        .writeHead(200, { 'content-type': CONTENT_TYPES[path.extname(file)], ...headers })
        .end(fs.readFileSync(file))
    intercept(request.url, respond, response)
  })
  servers.push(server)
  await new Promise(resolve => server.listen(0, '127.0.0.1', resolve))
  async function openPage(name = 'index.html') {
    const page = await browser.newPage()
    await page.goto(`http://127.0.0.1:${server.address().port}/${name}`)
    await waitUntil(async () => expect(await page.evaluate(() => 'routes' in globalThis)).toBe(true))
    return page
  }
  const listOutputs = extension => project.listFiles('out').filter(name => name.endsWith(extension))
  return { project, requests, openPage, listOutputs }
}

/** Resolves to the default export of the route, or to the name of the error. */
const loadRoute = (page, name) =>
  page.evaluate(
    name =>
      globalThis.routes[name]().then(
        route => route.default,
        error => error.name,
      ),
    name,
  )

const defineRoutes = (...names) => `self.routes = { ${names.map(name => `${name}: () => import('./${name}.js')`)} }`

/** Returns an `intercept` that withholds the responses for `pattern` until `count` of them have been requested. */
function createBarrier(pattern, count) {
  const pendingResponses = []
  return (url, respond) => {
    if (!pattern.test(url) || pendingResponses.length === count) respond()
    else if (pendingResponses.push(respond) === count) for (const send of pendingResponses) send()
  }
}

describe('import() of a chunk with dependencies', () => {
  const FILES = {
    'main.js': `self.log = []; ${defineRoutes('first', 'second', 'third')}`,
    'first.js': "import './outer.js'; log.push('first'); export default log.join()",
    'second.js': "import './outer.js'",
    'third.js': "import './inner.js'",
    'outer.js': "import './inner.js'; log.push('outer')",
    'inner.js': "log.push('inner')",
  }
  const LAZY_CHUNK = /\/(first|chunk)-/

  async function serveChunks({ format = 'esm', markup, ...settings }) {
    const site = await serveBuild(FILES, { ...settings, options: { format, splitting: true, minify: true } })
    const type = format === 'esm' ? 'module' : ''
    site.project.writeFiles({
      'out/index.html': markup ?? `<script type="${type}" nonce="abc" src="/main.js"></script>`,
    })
    return site
  }

  test.each([
    ['esm', "script-src 'self'"],
    ['esm', "script-src 'nonce-abc'; require-trusted-types-for 'script'"],
    ['esm', "script-src 'nonce-abc' 'strict-dynamic'"],
    ['iife', "script-src 'nonce-abc'"],
  ])('takes one round trip in %s under the policy %s', async (format, policy) => {
    const headers = { 'content-security-policy': policy }
    const chunkCount = 3
    const site = await serveChunks({ format, headers, intercept: createBarrier(LAZY_CHUNK, chunkCount) })
    const page = await site.openPage()
    expect(await loadRoute(page, 'first')).toBe('inner,outer,first')
    await loadRoute(page, 'second')
    expect(site.requests.filter(url => LAZY_CHUNK.test(url))).toHaveLength(chunkCount)
  })

  test('rejects without evaluating the dependencies if the chunk is missing', async () => {
    const intercept = (url, respond, response) => (url.includes('/first-') ? response.writeHead(404).end() : respond())
    const page = await (await serveChunks({ intercept })).openPage()
    expect([await loadRoute(page, 'first'), await page.evaluate('log')]).toEqual(['TypeError', []])
    await loadRoute(page, 'second')
    expect(await page.evaluate('log')).toEqual(['inner', 'outer'])
  })

  test('works in a worker and in Node', async () => {
    const markup =
      '<script>new Worker("/start.js", { type: "module" }).onmessage = event => self.routes = event.data</script>'
    const { project, openPage } = await serveChunks({ markup })
    project.writeFiles({
      'out/start.js': "import './main.js'; postMessage((await routes.first()).default)",
      'out/package.json': '{ "type": "module" }',
      'start.mjs': `globalThis.self = globalThis; await import('./out/main.js'); delete globalThis.self
        console.log((await routes.first()).default)`,
    })
    expect(await (await openPage()).evaluate('routes')).toBe('inner,outer,first')
    expect(project.runFile('start.mjs')).toBe('inner,outer,first\n')
  })
})

describe('the style sheets of lazy routes', () => {
  const createRoute = (...sheets) =>
    `${sheets.map(name => `import './${name}.css';`).join('')}
    export default getComputedStyle(document.querySelector('p')).getPropertyValue('--last')`
  const SHEETS = ['base', 'shared', 'first', 'second']
  const FILES = {
    'index.html': PAGE,
    'main.js': `import './base.css'; ${defineRoutes('first', 'second')}`,
    'first.js': createRoute('shared', 'first', 'base'),
    'second.js': createRoute('second', 'shared'),
    ...Object.fromEntries(SHEETS.map(name => [`${name}.css`, `.target { --last: ${name} }`])),
  }
  const listAppliedRules = page =>
    page.evaluate(
      "[...document.styleSheets].flatMap(sheet => [...sheet.cssRules]).map(rule => rule.style.getPropertyValue('--last'))",
    )

  test('are emitted once, and apply before the route runs, in the order of the imports', async () => {
    const { project, openPage, listOutputs } = await serveBuild(FILES)
    const outputText = listOutputs('.css')
      .map(name => project.readFile(`out/${name}`))
      .join()
    expect(outputText.match(/(?<=--last: )\w+/g).sort()).toEqual(SHEETS.toSorted())

    const page = await openPage()
    expect(await listAppliedRules(page)).toEqual(['base'])
    expect([await loadRoute(page, 'first'), await loadRoute(page, 'second')]).toEqual(['first', 'second'])
    expect(await listAppliedRules(page)).toEqual(['base', 'shared', 'first', 'second'])

    await page.reload()
    expect([await loadRoute(page, 'second'), await loadRoute(page, 'first')]).toEqual(['shared', 'first'])
    expect(await listAppliedRules(page)).toEqual(['base', 'second', 'shared', 'first'])
  })

  test('load in the same round trip as the route, under a policy with a nonce', async () => {
    const files = { ...FILES, 'index.html': PAGE.replace('<script', '<script nonce="abc"') }
    const headers = { 'content-security-policy': "default-src 'nonce-abc'" }
    const site = await serveBuild(files, { headers, intercept: createBarrier(/\/(first|shared)-/, 3) })
    expect(await loadRoute(await site.openPage(), 'first')).toBe('first')
  })

  test('delay a route even if another route has already requested them', async () => {
    let sendSharedSheet
    const intercept = (url, respond) => (url.includes('/shared-') ? (sendSharedSheet = respond) : respond())
    const page = await (await serveBuild(FILES, { intercept })).openPage()
    await page.evaluate('routes.first(), void routes.second().then(() => self.hasRun = true)')
    await page.waitForFunction(
      "performance.getEntriesByType('resource').filter(entry => entry.name.includes('/second-')).length === 2",
    )
    await page.waitForTimeout(100)
    expect(await page.evaluate('self.hasRun')).toBeUndefined()
    sendSharedSheet()
    expect(await loadRoute(page, 'second')).toBe('second')
  })

  test('reject the import if they fail, and keep their position when it is retried', async () => {
    let failureCount = 0
    const intercept = (url, respond, response) =>
      url.includes('/shared-') && failureCount++ === 0 ? response.writeHead(503).end() : respond()
    const page = await (await serveBuild(FILES, { intercept })).openPage()
    expect([await loadRoute(page, 'first'), await loadRoute(page, 'first')]).toEqual(['TypeError', 'first'])
    expect(await listAppliedRules(page)).toEqual(['base', 'shared', 'first'])
  })

  test('include a file that two routes compose only once', async () => {
    const createSheet = name => `.own { composes: shared from './shared.module.css'; --last: ${name} }`
    const site = await serveBuild({
      ...FILES,
      'first.js': "import './first.module.css'",
      'second.js': "import './second.module.css'",
      'first.module.css': createSheet('first'),
      'second.module.css': createSheet('second'),
      'shared.module.css': '.shared { --last: shared }',
    })
    const page = await site.openPage()
    await loadRoute(page, 'first')
    await loadRoute(page, 'second')
    expect(await listAppliedRules(page)).toEqual(['base', 'shared', 'first', 'second'])
  })

  test('are all linked by the page if its format cannot load them', async () => {
    const site = await serveBuild(FILES, { options: { format: 'iife' } })
    expect(site.listOutputs('.css')).toHaveLength(1)
    expect(await listAppliedRules(await site.openPage())).toEqual(SHEETS)
  })
})

describe('the chunks of an app', () => {
  const FILES = {
    'index.html': PAGE,
    'setup.js': "self.log = ['setup']",
    'store.js': "log.push('store'); export let count = 0; export const increment = () => ++count",
    'legacy.cjs': "log.push('legacy'); exports.name = 'legacy'",
    'first.js':
      "import { increment } from './store.js'; import legacy from './legacy.cjs'; export default [increment(), legacy.name]",
    'second.js': "import { count } from './store.js'; export default count",
  }
  const MAIN = `import './setup.js'; import './store.js'; import './legacy.cjs'; log.push('main');`

  test.each([
    ['one script if the entry point is synchronous', '', 1],
    ['two scripts if the entry point has exports', 'export const increment = 0;', 2],
    ['three scripts if the entry point awaits a route that shares its modules', "await import('./first.js');", 3],
  ])('start with %s', async (_, statement, scriptCount) => {
    const site = await serveBuild({ ...FILES, 'main.js': MAIN + statement + defineRoutes('first', 'second') })
    const page = await site.openPage()
    expect(site.requests.filter(url => url.endsWith('.js'))).toHaveLength(scriptCount)
    expect([await loadRoute(page, 'first'), await loadRoute(page, 'second')]).toEqual([[1, 'legacy'], 1])
    expect(await page.evaluate('log')).toEqual(['setup', 'store', 'legacy', 'main'])
  })

  test('never evaluate the script of another page', async () => {
    const site = await serveBuild(
      {
        ...FILES,
        'main.js': MAIN + defineRoutes('first'),
        'other.html': PAGE.replace('main', 'other'),
        'other.js': `import './setup.js'; log.push('other'); ${defineRoutes('first')}`,
      },
      { options: { entryPoints: ['index.html', 'other.html'] } },
    )
    const page = await site.openPage('other.html')
    expect(await loadRoute(page, 'first')).toEqual([1, 'legacy'])
    expect(await page.evaluate('log')).toEqual(['setup', 'other', 'store', 'legacy'])
  })

  test('merge small shared modules, and still evaluate only those that a route imports', async () => {
    const names = createList(6, index => `route${index}`)
    // Each pair of routes shares one module.
    const pairs = names.flatMap((first, index) => names.slice(index + 1).map(second => `${first}-${second}`))
    const listImports = name => pairs.filter(pair => pair.includes(name))
    const files = Object.fromEntries([
      ['index.html', PAGE],
      ['main.js', `self.log = []; ${defineRoutes(...names)}`],
      ...pairs.map(pair => [`${pair}.js`, `log.push('${pair}')`]),
      ...names.map(name => [
        `${name}.js`,
        `${listImports(name)
          .map(pair => `import './${pair}.js';`)
          .join('')} export default log`,
      ]),
    ])
    const unmerged = await serveBuild(files, { options: { minChunkSize: 0 } })
    expect(unmerged.listOutputs('.js')).toHaveLength(1 + names.length + pairs.length)

    const site = await serveBuild(files)
    expect(site.listOutputs('.js')).toHaveLength(1 + names.length + 1)
    expect(await loadRoute(await site.openPage(), 'route3')).toEqual(listImports('route3'))
  })
})
