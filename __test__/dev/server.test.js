// What the dev server serves, forwards and rejects.
'use strict'

const { once } = require('node:events')
const fs = require('node:fs')
const http = require('node:http')
const { text: readText } = require('node:stream/consumers')
const { WebSocket, WebSocketServer } = require('ws')
const { rbundle } = require('../support/index.js')
const { waitUntil } = require('../support/waiting.js')
const { createApp, createPage, openPage, serveApp } = require('./support.js')

const ACCEPT_HTML = { accept: 'text/html' }

/** Unlike `fetch`, this sends `path` and the `Host` header unchanged. */
async function sendRequest({ port }, path, headers = {}, method = 'GET', body) {
  const request = http.request({ host: '127.0.0.1', port, path, headers, method, agent: false })
  const [response] = await once(request.end(body), 'response')
  return { status: response.statusCode, headers: response.headers, text: await readText(response) }
}

/** Resolves to the first message, or to the message of the error. */
function receiveMessage({ port }, path, headers) {
  return new Promise(resolve => {
    const socket = new WebSocket(`ws://127.0.0.1:${port}${path}`, { headers })
    socket.on('error', error => resolve(error.message))
    socket.on('message', data => {
      resolve(String(data))
      socket.close()
    })
  })
}

describe('files', () => {
  test('serves the page with the client after its doctype, and writes nothing', async () => {
    const app = createApp({ 'main.js': '', 'index.html': `\uFEFF<!-- <!doctype x> -->\r\n${createPage()}` })
    const server = await serveApp(app)
    const { text } = await sendRequest(server, '/')
    expect(text).toMatch(/-->\r\n<!doctype html><script src="\/@rbundle\/client.js"[^>]*><\/script>\n<html lang="en">/)
    expect(server.hosts).toEqual(['127.0.0.1'])
    expect(fs.existsSync(app.resolvePath('dist'))).toBe(false)
  })

  test('falls back to the nearest page for a route, but not for a missing file', async () => {
    const app = createApp({ 'main.js': '', 'admin/index.html': createPage('main.js', 'Admin') })
    const server = await serveApp(app, {}, { entryPoints: ['index.html', 'admin/index.html'] })
    const [home, admin] = [(await sendRequest(server, '/')).text, (await sendRequest(server, '/admin/')).text]
    expect(admin).toContain('Admin')
    expect((await sendRequest(server, '/users/7?tab=1')).text).toBe(home)
    expect((await sendRequest(server, '/users/a.b', ACCEPT_HTML)).text).toBe(home)
    expect((await sendRequest(server, '/admin')).text).toBe(admin)
    expect((await sendRequest(server, '/admin/users/7')).text).toBe(admin)
    expect((await sendRequest(server, '/missing.js')).status).toBe(404)
    expect((await sendRequest(server, '/', {}, 'POST')).status).toBe(405)
  })

  test('serves the current files of public/', async () => {
    const app = createApp({ 'main.js': '', 'public/robots.txt': 'first' })
    const server = await serveApp(app)
    expect((await sendRequest(server, '/robots.txt')).text).toBe('first')
    app.writeFiles({ 'public/robots.txt': 'second', 'public/a b/new.txt': 'new' })
    expect((await sendRequest(server, '/robots.txt')).text).toBe('second')
    expect((await sendRequest(server, '/a%20b/new.txt')).text).toBe('new')
  })

  test('serves under publicPath', async () => {
    const app = createApp({ 'main.js': '', 'public/robots.txt': 'text' })
    const server = await serveApp(app, {}, { publicPath: 'https://cdn.example/app' })
    expect((await sendRequest(server, '/')).headers.location).toBe('/app/')
    const [, scriptPath] = /type="module"[^>]* src="([^"]+)"/.exec((await sendRequest(server, '/app/route')).text)
    expect(scriptPath).toMatch(/^\/app\//)
    const { status, headers } = await sendRequest(server, scriptPath)
    expect(status).toBe(200)
    expect((await sendRequest(server, scriptPath, { 'if-none-match': headers.etag })).status).toBe(304)
    expect((await sendRequest(server, '/app/robots.txt')).text).toBe('text')
    expect((await sendRequest(server, '/robots.txt')).status).toBe(404)
  })

  test('leaves the builds of the context in production mode', async () => {
    const app = createApp({ 'main.js': 'console.log(import.meta.env.MODE); import.meta.hot?.accept()' })
    const { context } = await serveApp(app, {}, { write: false })
    const script = (await context.rebuild()).outputFiles.find(file => file.path.endsWith('.js')).text
    expect(script).toContain('"production"')
    expect(script).not.toContain('accept')
  })
})

describe('access', () => {
  test('serves no other file of the project', async () => {
    const app = createApp({
      'main.js': 'console.log(import.meta.env)',
      '.env': 'TOKEN=private',
      'notes.txt': 'private',
      'dist/old.txt': 'private',
      'public/link.txt': { symlink: '../notes.txt' },
    })
    const server = await serveApp(app)
    const paths = ['/.env', '/notes.txt', '/old.txt', '/dist/old.txt', '/link.txt', '/../.env', '/%2e%2e/.env']
    for (const path of [...paths, '/..%2f.env', '/..%5c.env', '/.env?raw', '/package.json', app.resolvePath('.env')]) {
      expect([400, 404]).toContain((await sendRequest(server, path)).status)
      expect((await sendRequest(server, path, ACCEPT_HTML)).text).not.toContain('private')
    }
  })

  test('checks Host and Origin, also on the update channel', async () => {
    const server = await serveApp(createApp({ 'main.js': '' }), { cors: { origin: 'https://*.allowed.example' } })
    expect((await sendRequest(server, '/', { host: 'other.example' })).status).toBe(403)
    const { headers } = await sendRequest(server, '/', { origin: 'https://other.example' })
    expect(headers['access-control-allow-origin']).toBeUndefined()
    expect(headers['cross-origin-resource-policy']).toBe('same-origin')

    const connect = headers => receiveMessage(server, '/@rbundle/updates', headers)
    for (const origin of [server.url, 'https://app.allowed.example']) {
      expect(JSON.parse(await connect({ origin }))).toMatchObject({ version: 1, errors: [] })
    }
    for (const origin of ['https://other.example', 'null', 'http://127.0.0.1:1', `${server.url}.example`]) {
      expect(await connect({ origin })).toMatch(/403/)
    }
    expect(await connect({ host: 'other.example', origin: 'http://other.example' })).toMatch(/403/)
  })
})

describe('proxy', () => {
  let backend, target
  beforeAll(async () => {
    backend = http.createServer(async (request, response) => {
      const { method, url, headers } = request
      response.end(JSON.stringify({ method, url, host: headers.host, key: headers.key, body: await readText(request) }))
    })
    new WebSocketServer({ server: backend }).on('connection', (socket, request) => socket.send(`at ${request.url}`))
    await once(backend.listen(0, '127.0.0.1'), 'listening')
    target = `http://127.0.0.1:${backend.address().port}`
  })
  afterAll(() => backend.close().closeAllConnections())

  test('forwards requests and WebSockets that pass the checks', async () => {
    const rewrite = path => path.replace(/^\/v\d/, '')
    const proxy = {
      '/api': target,
      '^/v\\d/': { target, rewrite, headers: { key: 'value' } },
      '/http': { target, ws: false },
    }
    const server = await serveApp(createApp({ 'main.js': '' }), { proxy })
    expect(JSON.parse((await sendRequest(server, '/api/a?b', {}, 'POST', 'data')).text)).toEqual({
      method: 'POST',
      url: '/api/a?b',
      host: new URL(target).host,
      body: 'data',
    })
    expect(JSON.parse((await sendRequest(server, '/v2/a')).text)).toMatchObject({
      url: '/a',
      host: new URL(server.url).host,
      key: 'value',
    })
    expect(await receiveMessage(server, '/v2/socket', { origin: server.url })).toBe('at /socket')
    expect(await receiveMessage(server, '/http')).toMatch(/404/)
    expect(await receiveMessage(server, '/api', { origin: 'https://other.example' })).toMatch(/403/)
    expect((await sendRequest(server, '/api', { host: 'other.example' })).status).toBe(403)
  })

  test('in Chromium, the app uses the server from a nested route, and another origin cannot', async () => {
    const app = createApp({
      'main.js': `const text = await (await fetch('/data.txt')).text()
        const { url } = await (await fetch('/api/users')).json()
        new WebSocket('/api/socket').onmessage = ({ data }) => (root.textContent = [text, url, data].join())`,
      'public/data.txt': 'public',
    })
    const server = await serveApp(app, { proxy: { '/api': target } })
    const tab = await openPage(`${server.url}/users/7`)
    await tab.expectText('public,/api/users,at /api/socket')

    await tab.page.goto(target)
    const outcomes = await tab.page.evaluate(`Promise.all([
      document.body.appendChild(Object.assign(document.createElement('script'), { src: '${server.url}/@rbundle/client.js' })),
      new WebSocket('${server.url}/@rbundle/updates'),
    ].map(target => new Promise(resolve => (target.onload = target.onopen = target.onerror = ({ type }) => resolve(type)))))`)
    expect(outcomes).toEqual(['error', 'error'])
  })

  test('responds with 502 if the target drops the connection', async () => {
    const failing = http.createServer().on('connection', socket => socket.destroy())
    await once(failing.listen(0, '127.0.0.1'), 'listening')
    try {
      const proxy = { '/api': `http://127.0.0.1:${failing.address().port}` }
      const server = await serveApp(createApp({ 'main.js': '' }), { proxy })
      expect(await sendRequest(server, '/api')).toMatchObject({
        status: 502,
        text: expect.stringContaining('proxy target'),
      })
      expect(await receiveMessage(server, '/api')).toMatch(/502|hang up/)
      expect((await sendRequest(server, '/')).status).toBe(200)
    } finally {
      failing.close()
    }
  })
})

test.each([
  [{ servedir: '.' }, {}, 'Invalid option in serve() call with "hot": "servedir"'],
  [{ hot: false, proxy: {} }, {}, 'Invalid option in serve() call: "proxy"'],
  [{ proxy: { '/api': 'localhost:3000' } }, {}, '"target" in proxy "/api" must be an HTTP or WebSocket URL'],
  [{ proxy: { api: 'http://localhost' } }, {}, 'must start with "/" or "^"'],
  [{ proxy: { '/api': { target: 'http://localhost', bypass() {} } } }, {}, 'Invalid option in proxy "/api": "bypass"'],
  [{}, { entryPoints: ['main.js'], outdir: 'out' }, 'Hot updates need an HTML entry point'],
])('rejects %j with %j', async (serveOptions, buildOptions, message) => {
  await expect(serveApp(createApp({ 'main.js': '' }), serveOptions, buildOptions)).rejects.toThrow(message)
})

test('disposing the context closes the server, its channel and its plugins', async () => {
  let activeCount = 0
  const setup = build => {
    activeCount++
    build.onDispose(() => activeCount--)
  }
  const server = await serveApp(createApp({ 'main.js': '' }), {}, { plugins: [{ name: 'counter', setup }] })
  const socket = new WebSocket(`ws://127.0.0.1:${server.port}/@rbundle/updates`)
  await once(socket, 'message')
  await Promise.all([once(socket, 'close'), rbundle.stop()])
  await waitUntil(() => expect(activeCount).toBe(0))
})
