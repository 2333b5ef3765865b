// The development server of `context.serve`.
'use strict'

const { once } = require('node:events')
const http = require('node:http')
const { text } = require('node:stream/consumers')
const { createProject, rbundle } = require('../support/index.js')
const { runInChildProcess, testOnUnix } = require('../support/child.js')
const { waitUntil } = require('../support/waiting.js')

afterEach(() => rbundle.stop())

const FILES = {
  'main.js': 'one()',
  'www/index.html': '<p>home',
  'www/docs/a b.txt': '0123456789',
  'secret.txt': 'secret',
}

async function startServer(serveOptions, files = FILES) {
  const project = createProject(files)
  const context = await rbundle.context(project.createOptions({ outdir: 'www/js', write: false }))
  const { hosts, port } = await context.serve({ port: 0, servedir: 'www', ...serveOptions })
  // Unlike `fetch`, `http.get` sends the path and the Host header without normalizing them.
  const sendRequest = async (path, options) =>
    (await once(http.get({ host: '127.0.0.1', port, path, agent: false, ...options }), 'response'))[0]
  async function fetchText(path, options) {
    const response = await sendRequest(path, options)
    return { status: response.statusCode, headers: response.headers, body: await text(response) }
  }
  return { project, context, hosts, port, sendRequest, fetchText }
}

test('listens on loopback, and overlays the outputs on servedir', async () => {
  const requests = []
  const { hosts, fetchText } = await startServer({ onRequest: request => requests.push(request) })
  expect(hosts).toEqual(['127.0.0.1'])
  expect(await fetchText('/js/main.js?v=1')).toMatchObject({
    status: 200,
    body: expect.stringContaining('one()'),
    headers: { 'content-type': 'text/javascript; charset=utf-8' },
  })
  expect((await fetchText('/')).body).toBe('<p>home')
  expect((await fetchText('/docs/a%20b.txt')).body).toBe('0123456789')
  expect((await fetchText('/nothing')).status).toBe(404)
  expect(await fetchText('/', { method: 'HEAD' })).toMatchObject({ body: '', headers: { 'content-length': '7' } })
  expect((await fetchText('/', { method: 'POST' })).status).toBe(405)
  expect(requests[0]).toMatchObject({ method: 'GET', path: '/js/main.js', status: 200 })
})

test('a request immediately after an edit receives the new output or the build errors', async () => {
  const { project, fetchText } = await startServer()
  await fetchText('/js/main.js')
  project.writeFiles({ 'main.js': 'two()' })
  expect((await fetchText('/js/main.js')).body).toContain('two()')
  project.writeFiles({ 'main.js': 'import "./gone"' })
  expect(await fetchText('/js/main.js')).toMatchObject({
    status: 503,
    body: expect.stringContaining('Could not resolve "./gone"'),
  })
})

test('serves no file outside servedir', async () => {
  const { fetchText } = await startServer(
    {},
    { ...FILES, 'www/link.txt': { symlink: '../secret.txt' }, 'www/up': { symlink: '..' } },
  )
  for (const path of [
    '/../secret.txt',
    '/%2e%2e/secret.txt',
    '/..%2fsecret.txt',
    '/..%5csecret.txt',
    '/link.txt',
    '/up/secret.txt',
    '/up/',
    '/%00',
    '/%',
  ]) {
    const { status, body } = await fetchText(path)
    expect(`${path}: ${status} ${body}`).toMatch(/: 40[04] 40[04] - [\w ]+$/)
  }
})

test('rejects an unknown Host header', async () => {
  const { fetchText, port } = await startServer()
  const getStatusForHost = async host => (await fetchText('/', { headers: { host } })).status
  for (const host of [`localhost:${port}`, 'app.localhost', '127.0.0.1']) expect(await getStatusForHost(host)).toBe(200)
  for (const host of ['other.test', 'localhost.other.test', '127.0.0.1.other.test', '['])
    expect(await getStatusForHost(host)).toBe(403)
})

test('allows cross-origin reads only from the origins in cors', async () => {
  const getAllowedOrigin = async ({ fetchText }, origin) =>
    (await fetchText('/', { headers: { origin } })).headers['access-control-allow-origin']
  expect(await getAllowedOrigin(await startServer(), 'https://a.test')).toBeUndefined()
  const server = await startServer({ cors: { origin: ['https://*.a.test'] } })
  expect(await getAllowedOrigin(server, 'https://b.a.test')).toBe('https://b.a.test')
  expect(await getAllowedOrigin(server, 'https://ba.test')).toBeUndefined()
})

test('escapes names in directory listings, and redirects to directories on the same host', async () => {
  const { fetchText } = await startServer({}, { ...FILES, "www/docs/a&'#.txt": '' })
  expect((await fetchText('/docs/')).body).toContain('<a href="a%26&#39;%23.txt">a&#38;&#39;#.txt</a>')
  expect((await fetchText('/js/')).body).toContain('main.js')
  expect(await fetchText('//docs?q')).toMatchObject({ status: 302, headers: { location: '/docs/?q' } })
})

test('serves the fallback for paths that match no file', async () => {
  const { fetchText } = await startServer({ fallback: 'www/index.html' })
  expect(await fetchText('/some/route')).toMatchObject({ status: 200, body: '<p>home' })
})

test.each([
  ['2-4', 206, '234'],
  ['8-', 206, '89'],
  ['-3', 206, '789'],
  ['8-99', 206, '89'],
  ['0-1,4-5', 200, '0123456789'],
  ['10-', 416, expect.anything()],
])('responds to the byte range %s', async (range, status, body) => {
  const { fetchText } = await startServer()
  expect(await fetchText('/docs/a%20b.txt', { headers: { range: `bytes=${range}` } })).toMatchObject({ status, body })
})

test('the live-reload stream lists the changed outputs, and ends on dispose', async () => {
  const { project, context, sendRequest, fetchText } = await startServer()
  await fetchText('/')
  const stream = await sendRequest('/esbuild', { headers: { accept: 'text/event-stream' } })
  let received = ''
  stream.on('data', data => (received += data))
  await context.watch()
  project.writeFiles({ 'main.js': 'two()' })
  await waitUntil(() =>
    expect(received).toContain('event: change\ndata: {"added":[],"removed":[],"updated":["/js/main.js"]}\n\n'),
  )
  await Promise.all([once(stream, 'end'), context.dispose()])
})

test('a port in use is an error, and serve can be retried', async () => {
  const { port } = await startServer()
  const context = await rbundle.context({ logLevel: 'silent' })
  await expect(context.serve({ port })).rejects.toThrow('EADDRINUSE')
  expect((await context.serve({ port: 0 })).port).not.toBe(port)
})

testOnUnix('a client that disconnects during a build or a download leaves no file open', () => {
  const project = createProject({ 'main.js': '', 'www/small.txt': 'small', 'www/large.bin': Buffer.alloc(32 << 20) })
  const stdout = runInChildProcess(project, async rbundle => {
    const { once } = require('node:events')
    const { setTimeout: sleep } = require('node:timers/promises')
    const countDescriptors = () => require('node:fs').readdirSync('/dev/fd').length
    let onBuildStart = () => {}
    let requestCount = 0
    const plugins = [{ name: 'pause', setup: build => build.onStart(() => onBuildStart()) }]
    const context = await rbundle.context({ entryPoints: ['main.js'], outdir: 'www/js', plugins })
    const { port } = await context.serve({ port: 0, servedir: 'www', onRequest: () => void requestCount++ })
    await context.rebuild()
    const initialCount = countDescriptors()
    let expectedRequestCount = 0
    for (const paths of [['small.txt'], ['large.bin'], ['large.bin', 'small.txt', 'large.bin']]) {
      for (const disconnectsInBuild of [true, false]) {
        require('node:fs').appendFileSync('main.js', 'f();')
        const socket = require('node:net').connect(port, '127.0.0.1')
        onBuildStart = disconnectsInBuild ? () => (socket.destroy(), sleep(50)) : () => {}
        // Several requests in one write are pipelined.
        socket.write(paths.map(path => `GET /${path} HTTP/1.1\r\nHost: localhost\r\n\r\n`).join(''))
        if (!disconnectsInBuild) await once(socket, 'readable').then(() => socket.destroy())
        expectedRequestCount += paths.length
        while (requestCount < expectedRequestCount) await sleep(10)
      }
    }
    for (let attempt = 0; attempt < 100 && countDescriptors() > initialCount; attempt++) await sleep(50)
    console.log(countDescriptors() - initialCount)
    globalThis.gc()
    await context.dispose()
  })
  expect(stdout).toBe('0')
})

test('an exception or a rejection in onRequest is printed, and the server continues', () => {
  const stdout = runInChildProcess(createProject({ 'main.js': '' }), async rbundle => {
    process.stderr.write = text => process.stdout.write(text)
    const context = await rbundle.context({ entryPoints: ['main.js'], outdir: 'out' })
    function onRequest({ path }) {
      if (path === '/throw') throw new Error('thrown')
      if (path === '/reject') return Promise.reject(new Error('rejected'))
    }
    const { port } = await context.serve({ port: 0, onRequest })
    for (const path of ['throw', 'reject', 'main.js'])
      console.log((await fetch(`http://127.0.0.1:${port}/${path}`)).status)
    await context.dispose()
  })
  expect(stdout).toMatch(/"onRequest" callback failed: thrown.*"onRequest" callback failed: rejected.*200$/s)
})
