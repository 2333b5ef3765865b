// The defaults of an app: options, environment variables and the public directory.
'use strict'

const fs = require('node:fs')
const { applyAppDefaults } = require('../../lib/app/index.js')
const { PACKAGE_DIRECTORY, createProject, getErrors, rbundle, runNode } = require('../support')
const { waitUntil } = require('../support/waiting.js')
const { buildApp, removeHashes } = require('./support.js')

const PAGE = { 'index.html': '<script type=module src=main.js></script>' }
const APP = { ...PAGE, 'main.js': 'console.log(1)' }
const listNames = ({ outputs }) => [...outputs.keys()].map(removeHashes).sort()
const getErrorText = async promise => (await getErrors(promise))[0].text

describe('the defaults', () => {
  const files = {
    ...PAGE,
    'main.js': 'import url from "./a.woff2"; import("./lazy.js"); f(url)',
    'lazy.js': 'g()',
    'a.woff2': 'a',
  }

  test('apply to build and buildSync, and do not modify the options', async () => {
    const project = createProject(files)
    const options = Object.freeze({ absWorkingDir: project.directory, entryPoints: ['index.html'] })
    const expected = ['assets', 'assets/a-HASH.woff2', 'assets/lazy-HASH.js', 'assets/main-HASH.js', 'index.html']
    for (const build of [rbundle.build, rbundle.buildSync]) {
      await build(options)
      expect(project.listFiles('dist').map(removeHashes)).toEqual(expected)
      fs.rmSync(project.resolvePath('dist'), { recursive: true })
    }
    const { plugins, ...once } = applyAppDefaults(options)
    expect(applyAppDefaults({ ...once, plugins })).toEqual({ ...once, plugins })
  })

  test('yield to options', async () => {
    const options = { entryNames: 'js/[name]', splitting: false, loader: { '.woff2': 'dataurl' } }
    const app = await buildApp(files, { ...options, entryPoints: { 'home/start': 'index.html' } })
    expect(listNames(app)).toEqual(['home/start.html', 'js/main.js'])
  })

  test('do not apply if `.html` has a loader', async () => {
    const app = await buildApp(files, { outdir: 'dist', loader: { '.html': 'copy' } })
    expect([listNames(app), app.html]).toEqual([['index.html'], PAGE['index.html']])
  })

  test.each([
    [{ outfile: 'out.html' }, 'Must use "outdir"'],
    [{ bundle: false }, 'without "bundle"'],
    [{ format: 'cjs' }, 'Must use the "esm" or "iife" format'],
    [{ format: 'iife', splitting: true }, 'Must use the "esm" format for "splitting"'],
    [{ publicPath: 'static/' }, '"publicPath" must start with'],
    [{ publicDir: '.' }, 'must not contain the working directory'],
    [{ publicDir: true }, '"publicDir" must be a string or false'],
    [{ envPrefix: '' }, '"envPrefix" must not be empty'],
    [{ mode: '../x' }, 'Invalid value for "mode"'],
    [{ define: 1 }, '"define" must be an object'],
  ])('reject %j', async (options, expected) => {
    expect(await getErrorText(buildApp(APP, options))).toContain(expected)
  })

  test('do not skip PostCSS silently in buildSync', () => {
    const project = createProject({ ...APP, 'postcss.config.js': '' })
    expect(() => rbundle.buildSync(project.createOptions())).toThrow('Cannot run the PostCSS configuration')
  })
})

describe('import.meta.env', () => {
  const files = { ...PAGE, 'main.js': 'report({ ...import.meta.env, nodeEnv: process.env.NODE_ENV })' }

  async function evaluateEnv(envFiles, options) {
    const { outputFiles } = await buildApp({ ...files, ...envFiles }, options)
    const report = jest.fn()
    new Function('report', outputFiles.find(file => file.path.endsWith('.js')).text)(report)
    return report.mock.calls[0][0]
  }

  test('follows the mode and the order of the files', async () => {
    const envFiles = {
      '.env': '\ufeffVITE_A=1\r\nVITE_B=1\r\n# comment\r\nVITE_C=1\r\nexport PUBLIC_D="1"\r\nOTHER=1\r\n',
      '.env.local': 'VITE_B=2\nVITE_C=2\nPUBLIC_D=2',
      '.env.production': 'VITE_C=3\nPUBLIC_D=3',
      '.env.production.local': 'PUBLIC_D=4',
      '.env.development': 'VITE_A=5',
    }
    expect(await evaluateEnv(envFiles)).toEqual({
      ...{ VITE_A: '1', VITE_B: '2', VITE_C: '3', PUBLIC_D: '4' },
      ...{ BASE_URL: '/', DEV: false, MODE: 'production', PROD: true, SSR: false, nodeEnv: 'production' },
    })
    expect(await evaluateEnv(envFiles, { mode: 'development', envPrefix: ['VITE_A', 'OTH'] })).toEqual({
      ...{ VITE_A: '5', OTHER: '1' },
      ...{ BASE_URL: '/', DEV: true, MODE: 'development', PROD: false, SSR: false, nodeEnv: 'development' },
    })
  })

  test('expands references', async () => {
    const cases = [
      ['$HOST_NAME/${HOST_NAME}', 'h/h'],
      ['\\$HOST_NAME costs $5', '$HOST_NAME costs $5'],
      ['${UNSET}|${UNSET:-${HOST_NAME}}|${EMPTY:-a}|${EMPTY-a}', '|h|a|'],
      ['${HOST_NAME:+a}|${EMPTY:+a}|${EMPTY+a}', 'a||a'],
      ['a${VITE_4}${constructor}', 'a'],
    ]
    const lines = cases.map(([text], index) => `VITE_${index}=${text}`)
    const env = await evaluateEnv({ '.env': [...lines, 'HOST_NAME=h', 'EMPTY='].join('\n') })
    expect(cases.map((_, index) => env[`VITE_${index}`])).toEqual(cases.map(([, expected]) => expected))
  })

  test('prefers the environment of the process, and exposes no other variable', () => {
    const project = createProject({
      'index.html': `${PAGE['index.html']}%SECRET% %FILE_SECRET% %VITE_A%`,
      'main.js': 'f(import.meta.env, import.meta.env.SECRET, import.meta.env.FILE_SECRET, process.env.SECRET)',
      '.env': 'FILE_SECRET=hidden-in-file\nVITE_A=from-file',
    })
    const options = JSON.stringify(project.createOptions({ sourcemap: true, metafile: true, write: false }))
    const script = `const { outputFiles, metafile } = require(${JSON.stringify(PACKAGE_DIRECTORY)}).buildSync(${options})
      console.log(outputFiles.map(file => file.text).join(), JSON.stringify(metafile))`
    const output = runNode(['-e', script], { env: { SECRET: 'hidden-in-process', VITE_A: 'from-process' } })
    expect(output).toContain('%SECRET% %FILE_SECRET% from-process')
    expect(output).not.toMatch(/hidden|from-file/)
  })

  test('is defined without a page if `mode` is set', async () => {
    const project = createProject({ 'main.js': 'f(import.meta.env.VITE_A)', '.env.test': 'VITE_A=a' })
    expect(await project.buildToString({ mode: 'test' })).toContain('f("a")')
  })
})

describe('the public directory', () => {
  test('is copied, with hidden files and symbolic links', async () => {
    const app = await buildApp({
      ...APP,
      'public/.well-known/[hash].txt': 'a',
      'public/broken.js': 'not ( JavaScript',
      'public/linked.js': { symlink: '../main.js' },
      'public/deep/cycle': { symlink: '..' },
    })
    expect(listNames(app)).toEqual([
      '.well-known/[hash].txt',
      'assets/main-HASH.js',
      'broken.js',
      'index.html',
      'linked.js',
    ])
    expect(app.outputs.get('linked.js').text).toBe(APP['main.js'])
  })

  test('is selected by publicDir', async () => {
    const files = { ...APP, 'public/a.txt': 'a', 'static/b.txt': 'b' }
    const listTextFiles = async options =>
      listNames(await buildApp(files, options)).filter(name => name.endsWith('.txt'))
    expect(await listTextFiles({ publicDir: 'static' })).toEqual(['b.txt'])
    expect(await listTextFiles({ publicDir: false })).toEqual([])
  })

  test('provides URLs, code and data to imports', async () => {
    const { outputFiles } = await buildApp(
      {
        ...PAGE,
        'main.js': 'import a from "/a.svg#x"; import b from "/b.json"; import c from "/b.json?url"; report(a, b, c)',
        'public/a.svg': '<svg/>',
        'public/b.json': '[1]',
      },
      { publicPath: '/app/' },
    )
    const report = jest.fn()
    new Function('report', outputFiles.find(file => file.path.endsWith('.js')).text)(report)
    expect(report).toHaveBeenCalledWith('/app/a.svg#x', [1], '/app/b.json')
  })

  test('must not conflict with an output', async () => {
    const project = createProject({ ...APP, 'public/index.html': 'other' })
    expect(await getErrorText(project.build())).toMatch(/share the same path.*dist.index\.html/)
    expect(fs.existsSync(project.resolvePath('dist'))).toBe(false)
  })

  test('may contain the page', async () => {
    const app = await buildApp({ 'public/index.html': '<script type=module src=/main.js></script>', 'main.js': 'f()' })
    expect(app.html).toBe('<script type=module src=/assets/main-HASH.js></script>')
  })

  test('does not copy an output directory inside it', async () => {
    const project = createProject({ ...APP, 'public/a.txt': 'a' })
    await project.build({ outdir: 'public/out' })
    await project.build({ outdir: 'public/out' })
    expect(project.listFiles('public/out').map(removeHashes)).toEqual([
      'a.txt',
      'assets',
      'assets/main-HASH.js',
      'index.html',
    ])
  })
})

test('a page is not overwritten by its output', async () => {
  const project = createProject(APP)
  expect(await getErrorText(project.build({ outdir: '.' }))).toContain('Refusing to overwrite input file')
})

test('watch mode follows pages, inline scripts and public files', async () => {
  const project = createProject({ 'index.html': '<script type=module>first()</script>' })
  const context = await rbundle.context(project.createOptions())
  const readScript = () => project.readFile(`dist${/src="(.*?)"/.exec(project.readFile('dist/index.html'))[1]}`)
  try {
    await context.watch()
    await waitUntil(() => expect(readScript()).toContain('first()'))
    project.writeFiles({ 'index.html': '<script type=module>second()</script>' })
    await waitUntil(() => expect(readScript()).toContain('second()'))
    for (const [name, text] of [
      ['a.txt', 'created'],
      ['a.txt', 'changed again'],
      ['deep/b.txt', 'added'],
    ]) {
      project.writeFiles({ [`public/${name}`]: text })
      await waitUntil(() => expect(project.readFile(`dist/${name}`)).toBe(text))
    }
    fs.rmSync(project.resolvePath('public/a.txt'))
    await waitUntil(() => expect(project.listFiles('dist')).not.toContain('a.txt'))
  } finally {
    await context.dispose()
  }
}, 120_000)

test('serve provides pages and public files from memory', async () => {
  const project = createProject({ ...APP, 'public/a.txt': 'a' })
  const context = await rbundle.context(project.createOptions({ write: false }))
  try {
    const { port } = await context.serve({ host: '127.0.0.1', port: 0 })
    const fetchText = async url => (await fetch(`http://127.0.0.1:${port}${url}`)).text()
    expect(await fetchText(/src=(.*?)>/.exec(await fetchText('/'))[1])).toContain('console.log(1)')
    expect(await fetchText('/a.txt')).toBe('a')
  } finally {
    await context.dispose()
  }
})
