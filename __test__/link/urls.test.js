// `new URL(specifier, import.meta.url)`: assets are emitted, and each worker is bundled separately.
'use strict'

const fs = require('node:fs')
const http = require('node:http')
const path = require('node:path')
const { launchChromium } = require('../support/chromium.js')
const { createProject, readFixture } = require('../support/index.js')

const listOutputs = (project, { outputFiles }) =>
  outputFiles.map(file => path.relative(project.resolvePath('out'), file.path))
const maskHashes = names => names.map(name => name.replace(/-[A-Z2-7]{8}/, '-HASH'))

describe.each(['esm', 'cjs'])('in Node, as %s', format => {
  const extension = format === 'esm' ? '.mjs' : '.cjs'
  const options = { format, platform: 'node', outdir: 'out', outExtension: { '.js': extension } }

  test.each([false, true])('assets are read from the output directory, splitting: %s', async splitting => {
    const project = createProject({
      'src/main.js': `import { readFileSync } from 'node:fs'
        import { URL } from 'node:url'
        import data from './data.json'
        const read = url => readFileSync(url, 'utf8')
        const url = new URL('./a b%23.bin?v=1#top', import.meta.url)
        console.log(read(url), url.search, url.hash, read(new URL('data.json', import.meta.url)), data.n)
        console.log(read(new URL(\`pkg/file.dat\`, import.meta.url)))
        import('./lazy/index.js').then(lazy => console.log(read(lazy.url)))`,
      'src/a b#.bin': 'bytes',
      'src/data.json': '{ "n":  1 }',
      'src/lazy/index.js': 'export const url = new URL("../raw.ts", import.meta.url)',
      'src/raw.ts': 'import "missing"',
      'node_modules/pkg/file.dat': 'packaged',
    })
    await project.build({
      ...options,
      splitting,
      chunkNames: 'chunks/[name]-[hash]',
      assetNames: 'assets/[name]-[hash]',
      publicPath: '',
    })
    fs.rmSync(project.resolvePath('src'), { recursive: true })
    expect(project.runFile(`out/main${extension}`)).toBe('bytes ?v=1 #top { "n":  1 } 1\npackaged\nimport "missing"\n')
  })

  test('a worker thread that starts itself is one bundle', async () => {
    const project = createProject({
      'main.js': `import { Worker } from 'node:worker_threads'
        import { shared } from './shared.js'
        const url = new URL('./count', import.meta.url)
        new Worker(url, { workerData: 2 }).on('message', text => console.log(shared, text))`,
      'count.ts': `import { Worker, parentPort, workerData } from 'node:worker_threads'
        import { shared } from './shared.js'
        const send = (text: string) => parentPort.postMessage(workerData + ' ' + text)
        if (workerData) new Worker(new URL('./count.ts', import.meta.url), { workerData: workerData - 1 }).on('message', send)
        else import('./lazy.js').then(({ lazy }) => send(shared + lazy + import.meta.main))`,
      'shared.js': 'export const shared = "shared"',
      'lazy.js': 'export const lazy = "-lazy-"',
    })
    await project.build({ ...options, outdir: undefined, outExtension: undefined, outfile: `out/main${extension}` })
    expect(maskHashes(project.listFiles('out'))).toEqual([`count-HASH${extension}`, `main${extension}`])
    expect(project.runFile(`out/main${extension}`)).toBe('shared 2 1 0 shared-lazy-true\n')
  })

  test.each(['[name]', '[name]-[hash]'])(
    'a URL of another entry point resolves to its bundle, entryNames: %s',
    async entryNames => {
      const project = createProject({
        'main.js': `import { execFileSync } from 'node:child_process'
        import { fileURLToPath } from 'node:url'
        console.log(String(execFileSync(process.execPath, [fileURLToPath(new URL('./child.js', import.meta.url))])).trim())`,
        'child.js': 'import { text } from "./text.js"; console.log(text)',
        'text.js': 'export const text = "child"',
      })
      await project.build({ ...options, entryPoints: ['main.js', 'child.js'], entryNames })
      expect(project.runFile(`out/${project.listFiles('out').find(name => name.startsWith('main'))}`)).toBe('child\n')
    },
  )
})

test('a URL that matches no file is preserved, and dead code emits no asset', async () => {
  const specifiers = [
    './worker-ABC.js',
    'missing.png',
    './data',
    './data/',
    '.',
    './.env.local',
    '/main.js',
    'https://example.com/a.png',
    './external.png',
  ]
  const project = createProject({
    'main.js': `${specifiers.map(text => `console.log(new URL("${text}", import.meta.url))`).join('\n')}
      new Worker(new URL("missing.js", import.meta.url))
      function unused() { return [new URL('./external.png', import.meta.url), new Worker(new URL('./data/index.js', import.meta.url))] }`,
    'data/index.js': '',
    'external.png': '',
    '.env.local': 'SECRET=1',
  })
  const result = await project.build({
    format: 'esm',
    outdir: 'out',
    write: false,
    metafile: true,
    external: ['*external.png'],
  })
  expect(listOutputs(project, result)).toEqual(['main.js'])
  expect(result.metafile.outputs['out/main.js'].imports).toEqual([])
  expect([...result.outputFiles[0].text.matchAll(/URL\("(.*?)"/g)].map(match => match[1])).toEqual([
    ...specifiers,
    'missing.js',
  ])
})

test('without an output path, or with a defined import.meta.url, the URL is preserved', async () => {
  const project = createProject({ 'main.js': 'console.log(new URL("./a.png", import.meta.url))', 'a.png': '' })
  expect(await project.buildToString({ format: 'esm' })).toContain('new URL("./a.png", import.meta.url)')
  expect(
    await project.buildToString({ format: 'esm', outdir: 'out', define: { 'import.meta.url': 'base' } }),
  ).toContain('new URL("./a.png", base)')
})

test('the hash of a worker changes exactly when the worker, or one that it starts, changes', async () => {
  const createWorkerStatement = name => `new Worker(new URL('./${name}.js', import.meta.url), { type: 'module' });`
  const project = createProject({
    'main.js': createWorkerStatement('a') + createWorkerStatement('c'),
    'a.js': createWorkerStatement('b'),
    'b.js': createWorkerStatement('a'),
    'c.js': 'run()',
  })
  const buildOutputNames = async () =>
    listOutputs(project, await project.build({ format: 'esm', outdir: 'out', write: false }))
  const before = await buildOutputNames()
  expect(maskHashes(before)).toEqual(['main.js', 'a-HASH.js', 'c-HASH.js', 'b-HASH.js'])
  project.writeFiles({ 'b.js': `${createWorkerStatement('a')}changed()` })
  expect((await buildOutputNames()).map((name, index) => name === before[index])).toEqual([true, false, true, false])
})

test('plugins resolve URLs, but neither their errors nor their modules replace an asset', async () => {
  const names = ['@/alias.svg', './virtual.svg', './failing.svg', './cdn.svg']
  const project = createProject({
    'main.js': names.map(name => `console.log(new URL("${name}", import.meta.url))`).join('\n'),
    ...Object.fromEntries(['real', 'virtual', 'failing'].map(name => [`${name}.svg`, name])),
  })
  const results = [
    { path: project.resolvePath('real.svg') },
    { path: 'x', namespace: 'svg' },
    { errors: [{ text: 'no' }] },
    { path: '//cdn/a.svg', external: true },
  ]
  const plugin = {
    name: 'svg',
    setup(buildOutputNames) {
      buildOutputNames.onResolve({ filter: /svg$/ }, args =>
        args.kind === 'url-token' ? results[names.indexOf(args.path)] : undefined,
      )
      buildOutputNames.onLoad({ filter: /svg$/ }, () => ({ contents: 'export default 1' }))
    },
  }
  const { outputFiles } = await project.build({ format: 'esm', outdir: 'out', write: false, plugins: [plugin] })
  expect(outputFiles.slice(1).map(file => file.text)).toEqual(['real', 'virtual', 'failing'])
  expect(outputFiles[0].text).toContain('new URL("//cdn/a.svg", import.meta.url)')
})

test('every kind of worker runs in Chromium, from each format', async () => {
  const project = createProject(readFixture('workers'))
  const variants = ['esm', 'iife'].flatMap(format =>
    [false, true].map(splitting => ({ format, splitting, name: `${format}-${splitting}` })),
  )
  for (const { format, splitting, name } of variants) {
    const { warnings } = await project.build({
      entryPoints: ['main.js'],
      format,
      splitting,
      minify: splitting,
      outdir: `out/${name}`,
      chunkNames: 'chunks/[name]-[hash]',
    })
    expect(warnings).toEqual([])
    project.writeFiles({
      [`out/${name}.html`]: `<script ${format === 'esm' ? 'type="module"' : ''} src="${name}/main.js"></script>`,
    })
  }
  const server = http.createServer((request, response) => {
    fs.readFile(project.resolvePath(`out${request.url}`), (error, contents) => {
      response
        .writeHead(error ? 404 : 200, {
          'content-type': request.url.endsWith('.html') ? 'text/html' : 'text/javascript',
        })
        .end(contents)
    })
  })
  await new Promise(resolve => server.listen(0, '127.0.0.1', resolve))
  const browser = await launchChromium()
  try {
    for (const { name } of variants) {
      const page = await browser.newPage()
      await page.goto(`http://127.0.0.1:${server.address().port}/${name}.html`)
      expect([name, ...(await page.evaluate('result'))]).toEqual([
        name,
        'classictext',
        'moduletext',
        'hello shared',
        'service.js',
        'hello audio',
        'text',
      ])
    }
  } finally {
    await browser.close()
    server.close()
  }
})
