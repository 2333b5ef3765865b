// A dev server that sends the app's modules as they are written. From the checkout: node examples/prebundle/serve.js [port]
'use strict'

const { readFile } = require('node:fs/promises')
const { createServer } = require('node:http')
const path = require('node:path')
const { prebundle } = require('rbundle/prebundle')

const root = __dirname
const cacheDir = path.join(root, 'node_modules/.rbundle')
const directories = { src: path.join(root, 'src'), deps: cacheDir }

async function renderPage() {
  // Quick when nothing has changed, so each load of the page picks up new imports.
  const { importMap } = await prebundle({ root, cacheDir, base: '/deps/' })
  const json = JSON.stringify(importMap).replaceAll('<', '\\u003c')
  const html = await readFile(path.join(root, 'index.html'), 'utf8')
  return html.replace('<!-- import map -->', () => `<script type="importmap">${json}</script>`)
}

const server = createServer(async (request, response) => {
  const send = (status, type, body) =>
    response.writeHead(status, { 'content-type': `${type}; charset=utf-8` }).end(body)
  const [, directory, name] = /^\/(src|deps)\/([\w-]+\.js(?:\.map)?)$/.exec(request.url) ?? []
  try {
    if (request.url === '/') send(200, 'text/html', await renderPage())
    else if (name) send(200, 'text/javascript', await readFile(path.join(directories[directory], name)))
    else send(404, 'text/plain', 'Not found')
  } catch (error) {
    send(error.code === 'ENOENT' ? 404 : 500, 'text/plain', error.message)
  }
})
server.listen(Number(process.argv[2] ?? 8000), '127.0.0.1', () =>
  console.log(`http://127.0.0.1:${server.address().port}/`),
)
