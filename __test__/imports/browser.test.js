// Glob imports, import queries and WebAssembly modules, in Chromium.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { launchChromium } = require('../support/chromium.js')
const { createProject, rbundle } = require('../support/index.js')

let browser
beforeAll(async () => {
  browser = await launchChromium()
})
afterAll(() => browser?.close())

test.each([
  { format: 'esm', splitting: true, minify: true },
  { format: 'iife', splitting: false, minify: false },
])('each kind of import works in $format output', async options => {
  const project = createProject({
    'out/nested/index.html': `<body><script ${options.format === 'esm' ? 'type="module"' : ''} src="/main.js"></script>`,
  })
  fs.cpSync(path.join(__dirname, '../fixtures/imports'), project.directory, { recursive: true })
  const context = await rbundle.context(
    project.createOptions({
      ...options,
      entryPoints: ['main.js'],
      outdir: 'out',
      publicPath: '/',
      chunkNames: 'chunks/[name]-[hash]',
      assetNames: 'assets/[name]-[hash]',
      loader: { '.svg': 'file' },
    }),
  )
  const page = await browser.newPage()
  try {
    expect((await context.rebuild()).warnings).toEqual([])
    const { port } = await context.serve({ servedir: project.resolvePath('out'), port: 0 })
    await page.goto(`http://127.0.0.1:${port}/nested/`)
    await page.waitForFunction('"getResults" in window')
    expect(await page.evaluate('getResults()')).toEqual({
      raw: true,
      url: 'text\n',
      inline: ['data:', 'text\n'],
      styles: ['rgb(0, 0, 0)', 'rgb(255, 0, 0)', '3px', '<svg />\n'],
      worker: ['adder', 40],
      sharedWorker: 'shared',
      workerUrl: 'classic',
      wasm: 30,
      wasmInit: -3,
      eagerGlob: { '/text.md': 'text\n' },
      lazyStyle: 'body{margin-top:3px}',
      lazyGlob: 'Home',
    })
  } finally {
    await page.close()
    await context.dispose()
  }
})
