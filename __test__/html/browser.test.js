// Loads built pages in Chromium.
'use strict'

const http = require('node:http')
const { once } = require('node:events')
const path = require('node:path')
const { launchChromium } = require('../support/chromium.js')
const { buildApp } = require('./support.js')

jest.setTimeout(120_000)

const CONTENT_TYPES = { '.css': 'text/css', '.html': 'text/html', '.js': 'text/javascript', '.svg': 'image/svg+xml' }
const createSvg = width => `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="1"/>`

let browser
beforeAll(async () => {
  browser = await launchChromium()
})
afterAll(() => browser?.close())

/**
 * Serves `outputs` below `base`, with index.html for a path without an extension, and loads `route`. Returns the result
 * of `evaluate` in the page, and the requested paths. Fails on an error in the page or a missing file.
 */
async function visitApp({ outputs }, evaluate, { base = '/', route = '' } = {}) {
  const requests = []
  const errors = []
  const server = http.createServer((request, response) => {
    const pathname = decodeURIComponent(new URL(request.url, 'http://localhost').pathname)
    const name = path.extname(pathname) ? pathname.slice(base.length) : 'index.html'
    const file = pathname.startsWith(base) && outputs.get(name)
    requests.push(pathname)
    if (!file && pathname !== '/favicon.ico') errors.push(`Not found: ${pathname}`)
    response.writeHead(file ? 200 : 404, { 'Content-Type': CONTENT_TYPES[path.extname(name)] ?? 'text/plain' })
    response.end(file ? file.contents : '')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const page = await browser.newPage()
  try {
    page.on('pageerror', error => errors.push(error.message))
    await page.goto(`http://127.0.0.1:${server.address().port}${base}${route}`, { timeout: 0 })
    const value = await page.evaluate(evaluate)
    expect(errors).toEqual([])
    return { value, requests }
  } finally {
    await page.close()
    server.close()
  }
}

const SCRIPT_FILES = {
  'index.html': `<!doctype html><html><head>
    <script>var log = ['inline classic']</script>
    <script type="module" src="/src/first.ts"></script>
    <script defer src="deferred.js"></script>
    <script type="module">import { next } from './src/counter.js'; log.push('inline module ' + next())</script>
    <script src="./globals.ts"></script>
    <script src="umd.js"></script>
    </head><body>
    <script>log.push(greet(greeting), Library.isGlobalThis, Library.isSloppy, a)</script>
    <script type="module" src="src/last.js"></script>
    <script type="module" src="src/first.ts"></script>
    </body></html>`,
  'src/counter.js': 'let count = 0; export const next = () => ++count',
  'src/first.ts': "import { next } from './counter.js'; log.push(`first ${next() as number}`)",
  'src/last.js': "import { next } from '/src/counter'; log.push(`last ${next()}`)",
  'deferred.js': "log.push('deferred ' + JSON.stringify({ ...self.spread, c: 2 }) + a + e + t)",
  'globals.ts': `const greeting: string = 'hello'; var spread = { ...self.none, b: 1 }, a = 'a', e = 'e', t = 't'
    function greet(text: string) { return text + (document.body ? ' late' : ' early') }
    log.push(greet('classic'))`,
  'umd.js': `(function (root, factory) { typeof module === 'object' ? (module.exports = factory(root)) : (root.Library = factory(root)) })(
    this, root => ({ isGlobalThis: root === window, isSloppy: (function () { return this })() === window }))`,
}

test.each([[{}], [{ minify: true, target: 'es2017', sourcemap: true }]])(
  'scripts keep their order, their globals and their module instances with %j',
  async options => {
    const { value, requests } = await visitApp(await buildApp(SCRIPT_FILES, options), 'log')
    expect(value).toEqual([
      ...['inline classic', 'classic early', 'hello late', true, true, 'a'],
      ...['first 1', 'deferred {"b":1,"c":2}aet', 'inline module 2', 'last 3'],
    ])
    expect(requests).toEqual([...new Set(requests)])
  },
)

const ASSET_FILES = {
  'index.html': `<!doctype html><html><head>
    <link rel="stylesheet" href="styles/page.css" integrity="sha256-AAAA">
    <link rel="stylesheet" href="/theme.css">
    <link rel="icon" href="images/1.svg">
    <style>@import "styles/imported.css"; #style { background: url(images/2.svg) }</style>
    </head><body>
    <img src="images/1.svg"><img srcset="/images/2.svg 1x, images/3.svg 2x"><img src="/public-4.svg">
    <img src='images/it&apos;s (5)%20%23.svg'><video poster=images/3.svg></video>
    <p id="page"><p id="style"><p id="attribute" style="background: url(&quot;images/3.svg&quot;)"><p id="script">
    <script type="module" src="src/main.js"></script>
    </body></html>`,
  'src/main.js': `import './main.css'
    import projectUrl from '../images/3.svg'
    import publicUrl from '/public-4.svg'
    window.urls = [projectUrl, publicUrl, new URL('../images/1.svg', import.meta.url), import.meta.env.BASE_URL]
    window.lazy = import('./lazy.js').then(module => module.default)`,
  'src/lazy.js': "export default 'lazy'",
  'src/main.css': '#script { background: url(/public-4.svg); order: 1 }',
  'styles/page.css': '#page { background: url(/images/1.svg) } #script { order: 9 }',
  'styles/imported.css': '#style { order: 2 }',
  'public/theme.css': '#page { order: 3 }',
  'public/public-4.svg': createSvg(4),
  'images/1.svg': createSvg(1),
  'images/2.svg': createSvg(2),
  'images/3.svg': createSvg(3),
  "images/it's (5) #.svg": createSvg(5),
}

const MEASURE_ASSETS = `(async () => {
  const loadWidth = async src => {
    const image = Object.assign(new Image(), { src })
    await image.decode()
    return image.width
  }
  const styles = Array.from(document.querySelectorAll('p'), element => getComputedStyle(element))
  const loadWidths = urls => Promise.all(urls.map(loadWidth))
  return {
    images: Array.from(document.images, image => image.naturalWidth),
    poster: await loadWidth(document.querySelector('video').poster),
    backgrounds: await loadWidths(styles.map(style => style.backgroundImage.split('"')[1])),
    orders: styles.map(style => style.order).join(),
    imported: await loadWidths(urls.slice(0, 3)),
    baseUrl: urls[3],
    lazy: await lazy,
  }
})()`

test.each([
  { publicPath: undefined, base: '/', route: 'users/7/edit', baseUrl: '/' },
  { publicPath: '/my app', base: '/my app/', route: 'users/7', baseUrl: '/my app/' },
  { publicPath: './', base: '/any/directory/', route: '', baseUrl: './' },
])('style sheets and assets load at $base$route', async ({ publicPath, baseUrl, ...location }) => {
  const app = await buildApp(ASSET_FILES, { publicPath, minify: true })
  expect((await visitApp(app, MEASURE_ASSETS, location)).value).toEqual({
    images: [1, 2, 4, 5],
    poster: 3,
    backgrounds: [1, 2, 3, 4],
    orders: '3,2,0,1',
    imported: [3, 4, 1],
    baseUrl,
    lazy: 'lazy',
  })
})

test.each([['/'], ['./']])('pages share a preloaded chunk with the publicPath %s', async publicPath => {
  const files = {
    'index.html': '<head></head><script type="module" src="home.js"></script>',
    'docs/guide/page.html': '<head></head><img src="../../1.svg"><script type="module" src="./guide.js"></script>',
    'home.js': "import { name } from './shared.js'; document.title = name",
    'docs/guide/guide.js': "import { name } from '../../shared.js'; document.title = `${name} guide`",
    'shared.js': "export let name = 'shared'; window.rename = () => (name = '')",
    '1.svg': createSvg(1),
  }
  const app = await buildApp(files, { entryPoints: ['**/*.html'], publicPath })
  const { value, requests } = await visitApp(
    app,
    `[document.title, document.images[0].naturalWidth, new URL(document.querySelector('[rel=modulepreload]').href).pathname]`,
    { route: 'docs/guide/page.html' },
  )
  expect(value.slice(0, 2)).toEqual(['shared guide', 1])
  expect(app.outputs.get(value[2].slice(1)).text).toContain('"shared"')
  expect(requests.filter(request => request === value[2])).toHaveLength(1)
})

test('an inline classic script imports a module that a module script shares', async () => {
  const files = {
    'index.html': `<p></p><script>var loaded = import('./widget.ts'), text = "import('./missing.js')"</script>
      <script type="module">import { next } from './counter.js'; next()</script>`,
    'widget.ts': "import './widget.css'; export { next } from './counter.js'",
    'widget.css': 'p { order: 7 }',
    'counter.js': SCRIPT_FILES['src/counter.js'],
  }
  const evaluate = "loaded.then(widget => [widget.next(), getComputedStyle(document.querySelector('p')).order])"
  expect((await visitApp(await buildApp(files, { minify: true }), evaluate)).value).toEqual([2, '7'])
})

test('a module script runs in the iife format', async () => {
  const files = {
    'index.html': '<script type=module>import("./a.js").then(a => a.run())</script>',
    'a.js': 'export const run = () => (self.value = 1)',
  }
  expect((await visitApp(await buildApp(files, { format: 'iife' }), 'value')).value).toBe(1)
})

test('a variable stays text in every context', async () => {
  const text = `</script></style></title><b id="x">'\\ \${é}&amp;😀; }\n\``
  const files = {
    'index.html': `<title>%VITE_TEXT%</title><style>p::after { content: "%VITE_TEXT%" }</style>
      <p title=%VITE_TEXT% data-text='%VITE_TEXT%' onclick="values.push('%VITE_TEXT%')">%VITE_TEXT%</p>
      <script type="application/json">"%VITE_TEXT%"</script>
      <script>values = ['%VITE_TEXT%', \`%VITE_TEXT%\`]</script>
      <script type="module">values.push("%VITE_TEXT%", import.meta.env.VITE_TEXT)</script>`,
  }
  const app = await buildApp(files, { define: { 'import.meta.env.VITE_TEXT': JSON.stringify(text) } })
  const { value } = await visitApp(
    app,
    `const p = document.querySelector('p'); p.click()
    ;[...values, p.title, p.dataset.text, p.textContent, document.querySelector('title').text,
      JSON.parse(document.scripts[0].text), getComputedStyle(p, '::after').content]`,
  )
  expect(value.pop()).toContain('😀; }')
  expect(value).toEqual(Array(10).fill(text))
})
