// `rbundle preview`.
'use strict'

const { once } = require('node:events')
const http = require('node:http')
const { text: readText } = require('node:stream/consumers')
const { createProject } = require('../support/index.js')
const { runCli, startCli } = require('./support.js')

const FILES = {
  'private.txt': 'private',
  'dist/index.html': 'home',
  'dist/about.html': 'about',
  'dist/admin/index.html': 'admin',
  'dist/assets/a b.js': 'script',
}

/** Resolves to the body of a successful response, the target of a redirect, or the status. */
async function requestPath(url, path, options) {
  const [response] = await once(http.get(url, { path, ...options }), 'response')
  const body = await readText(response)
  return response.statusCode === 200 ? body : (response.headers.location ?? response.statusCode)
}

test('serves files, and the nearest page for a route', async () => {
  await using cli = startCli(createProject(FILES), ['preview', '--port=0'])
  const url = await cli.waitForUrl()
  for (const [path, expected, options] of [
    ['/', 'home'],
    ['/assets/a%20b.js?v=1', 'script'],
    ['/about', 'about'],
    ['/users/1', 'home'],
    ['/assets/', 'home'],
    ['/admin?a', '/admin/?a'],
    ['/admin/users/1', 'admin'],
    ['/users/j.doe', 'home', { headers: { accept: 'text/html' } }],
    ['/assets/missing.js', 404],
    ['/../private.txt', 404],
    ['/%', 400],
    ['/', 405, { method: 'POST' }],
    ['/', 403, { headers: { host: 'other.test' } }],
  ]) {
    expect([path, await requestPath(url, path, options)]).toEqual([path, expected])
  }
})

test('serves the configured directory under publicPath', async () => {
  const config = 'export default { outdir: "dist/admin", publicPath: "/app" }'
  await using cli = startCli(createProject({ ...FILES, 'rbundle.config.js': config }), ['preview', '--port=0'])
  const url = await cli.waitForUrl()
  expect(url).toMatch(/\/app\/$/)
  const responses = await Promise.all(['/app/users/1', '/', '/app', '/other'].map(path => requestPath(url, path)))
  expect(responses).toEqual(['admin', '/app/', '/app/', 404])
})

test('fails before the first build', () => {
  const { status, stderr } = runCli(createProject(), ['preview'])
  expect([status, stderr]).toEqual([1, expect.stringContaining('Run "rbundle build" first.')])
})
