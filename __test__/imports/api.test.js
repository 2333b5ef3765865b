// How glob imports and import queries interact with rebuilds, plugins, the metafile and pre-bundling.
'use strict'

const fs = require('node:fs')
const { prebundle } = require('../../lib/prebundle/index.js')
const { createList, createProject, createRandom, getErrors, rbundle } = require('../support/index.js')
const { waitUntil } = require('../support/waiting.js')

afterEach(() => rbundle.stop())

const PRINT_PAGES =
  'console.log(Object.values(import.meta.glob("./pages/**/*.js", { eager: true, import: "default" })).join())'

describe('import.meta.glob', () => {
  test('a rebuild sees added and removed matches, also in a new directory', async () => {
    const project = createProject({ 'main.js': PRINT_PAGES })
    const context = await rbundle.context(project.createOptions({ outdir: 'out' }))
    const rebuildAndRun = async () => (await context.rebuild(), project.runFile('out/main.js'))
    expect(await rebuildAndRun()).toBe('\n')
    project.writeFiles({ 'pages/b.js': 'export default "b"' })
    expect(await rebuildAndRun()).toBe('b\n')
    project.writeFiles({ 'pages/a.js': 'export default "a"', 'pages/nested/c.js': 'export default "c"' })
    expect(await rebuildAndRun()).toBe('a,b,c\n')
    fs.rmSync(project.resolvePath('pages/b.js'))
    expect(await rebuildAndRun()).toBe('a,c\n')
  })

  test('watch mode sees added and removed matches', async () => {
    const project = createProject({ 'main.js': PRINT_PAGES, 'pages/a.js': 'export default "first page"' })
    const context = await rbundle.context(project.createOptions({ outdir: 'out' }))
    await context.watch()
    await waitUntil(() => expect(project.readFile('out/main.js')).toContain('first page'))
    project.writeFiles({ 'pages/nested/b.js': 'export default "second page"' })
    await waitUntil(() => expect(project.readFile('out/main.js')).toContain('second page'))
    fs.rmSync(project.resolvePath('pages/a.js'))
    await waitUntil(() => expect(project.readFile('out/main.js')).not.toContain('first page'))
  })

  test('plugins and the metafile see the matches as imports of the caller', async () => {
    const project = createProject({ 'main.js': PRINT_PAGES, 'pages/a.js': 'export default "a"' })
    const requests = []
    const setup = build =>
      build.onResolve({ filter: /^/ }, ({ path, importer }) => void requests.push([path, importer]))
    const { metafile } = await project.build({ write: false, metafile: true, plugins: [{ name: 'recorder', setup }] })
    expect(requests.slice(1)).toEqual([['./pages/a.js', project.resolvePath('main.js')]])
    expect(Object.keys(metafile.inputs)).toEqual(['pages/a.js', 'main.js'])
    expect(metafile.inputs['main.js'].imports).toMatchObject([{ path: 'pages/a.js' }])
  })

  test('wildcard and URL characters in directory and file names are literal', async () => {
    const project = createProject({
      '[id] {a,b}/main.js': 'console.log(import.meta.glob("./*.md", { eager: true, as: "raw" }))',
      '[id] {a,b}/c# 100%.md': 'text',
    })
    await project.build({ outfile: 'out.js' })
    expect(project.runFile('out.js')).toBe("{ './c# 100%.md': 'text' }\n")
  })

  test('random patterns match the same files as fs.globSync', async () => {
    const { nextInt } = createRandom(1)
    const pickItem = items => items[nextInt(items.length)]
    const createPath = (directories, names) =>
      [...createList(nextInt(4), () => pickItem(directories)), pickItem(names)].join('/')
    const files = createList(60, () => createPath(['a', 'b', 'ab', '.c'], ['x.js', 'y.js', 'xy.txt', '.z.js']))
    const patterns = createList(150, () =>
      createPath(['a', '*', '**', '?', '[ab]*', '{a,b/ab}', '.*'], ['*', '*.js', 'x*', '?.{js,txt}', '[!x]*', '.*.js']),
    )
    const calls = patterns.map(pattern => `Object.keys(import.meta.glob('./files/${pattern}'))`)
    const project = createProject({
      'main.js': `console.log(JSON.stringify([${calls}]))`,
      ...Object.fromEntries(files.map(file => [`files/${file}`, ''])),
    })
    await project.build({ outfile: 'out.js' })
    function findFiles(pattern) {
      const matches = fs
        .globSync(`files/${pattern}`, { cwd: project.directory })
        .map(name => name.replaceAll('\\', '/'))
      return matches
        .filter(name => name.includes('.js') || name.includes('.txt'))
        .map(name => `./${name}`)
        .sort()
    }
    const keyLists = JSON.parse(project.runFile('out.js'))
    expect(patterns.map((pattern, index) => [pattern, keyLists[index]])).toEqual(
      patterns.map(pattern => [pattern, findFiles(pattern)]),
    )
  })

  test('transform leaves the call unchanged', async () => {
    expect((await rbundle.transform('import.meta.glob(pattern)')).code).toBe('import.meta.glob(pattern);\n')
  })
})

describe('import queries', () => {
  test('onLoad takes precedence, a style sheet from onLoad is inlined, and onTransform skips ?raw', async () => {
    const project = createProject({
      'main.js': `import loaded from './a.custom?raw'
        import style from './b.style?inline'
        import source from './c.ts?raw'
        console.log(loaded, style.trim(), source)`,
      'a.custom': '',
      'b.style': '',
      'c.ts': 'original',
    })
    function setup(build) {
      build.onLoad({ filter: /\.custom$/ }, ({ suffix }) => ({ contents: suffix, loader: 'text' }))
      build.onLoad({ filter: /\.style$/ }, () => ({ contents: 'a { top: 0 }', loader: 'css' }))
      build.onTransform({ filter: /\.ts$/ }, () => ({ contents: 'transformed' }))
    }
    project.writeFiles({
      'out.js': await project.buildToString({ minify: true, plugins: [{ name: 'loaders', setup }] }),
    })
    expect(project.runFile('out.js')).toBe('?raw a{top:0} original\n')
  })

  test.each(['a.js?url', 'a.css?url', 'a.js?worker'])('%s needs an output path', async name => {
    const project = createProject({ 'main.js': `import "./${name}"`, 'a.js': '', 'a.css': '' })
    expect(await getErrors(project.buildToString())).toMatchObject([
      { text: `Cannot import "${name}" without an output path configured`, location: { file: 'main.js' } },
    ])
  })

  test('a worker may have a percent sign in its name, but no leading dot', async () => {
    const project = createProject({
      'main.js': 'import Thread from "./a%20b.js?worker"; new Thread()',
      'hidden.js': 'import "./.worker.js?worker"',
      'a%20b.js': 'console.log("started")',
      '.worker.js': '',
    })
    await project.build({ outdir: 'out', platform: 'node' })
    expect(project.runFile('out/main.js')).toBe('started\n')
    expect(await getErrors(project.build({ entryPoints: ['hidden.js'], outdir: 'out' }))).toMatchObject([
      { text: 'Cannot import ".worker.js?worker": its file name starts with a dot' },
    ])
  })

  test('the output does not depend on the project directory', async () => {
    const files = {
      'main.js': `import Thread from './index.js?worker'; console.log(Thread); ${PRINT_PAGES}`,
      'index.js': 'postMessage(1)',
      'pages/a.js': 'export default "a"',
    }
    const options = { outdir: 'out', format: 'esm', write: false, sourcemap: true }
    const buildTexts = async () => (await createProject(files).build(options)).outputFiles.map(file => file.text)
    expect(await buildTexts()).toEqual(await buildTexts())
  })
})

test('pre-bundling scans workers, and leaves import.meta.glob to the dev server', async () => {
  const project = createProject({
    'main.js': 'import "./first.js?worker"; import "./second.js?worker&inline"; import.meta.glob(pattern)',
    'first.js': 'import "first"',
    'second.js': 'import "second"',
    'node_modules/first/index.js': 'export default import.meta.glob("/pages/*.js")',
    'node_modules/second/index.js': 'export default 2',
  })
  const { warnings } = await prebundle({ root: project.directory, entries: ['main.js'], cacheDir: 'cache' })
  expect(warnings).toEqual([])
  const [first, second] = fs.globSync('cache/**/{first,second}_*.js', { cwd: project.directory }).sort()
  expect(project.readFile(first)).toContain('import.meta.glob("/pages/*.js")')
  expect(project.readFile(second)).toContain('= 2')
})

test('an import path with the wrong case gets a warning', async () => {
  const project = createProject({
    'main.js': 'import "./src/button"; import "./src/Icon"',
    'src/Button.js': '',
    'src/Icon.js': '',
  })
  // The build fails on a case-sensitive file system.
  const { warnings } = await project.build({ write: false }).catch(failure => failure)
  expect(warnings).toMatchObject([
    {
      id: 'different-path-case',
      text: 'Use "src/Button.js" instead of "src/button.js" to avoid issues with case-sensitive file systems',
      location: { column: 7 },
    },
  ])
})

test('minifying keeps the names of classes whose decorators are not lowered', async () => {
  const source = `const names = []
    const record = (value, context) => void (context.kind === 'class' && names.push(context.name))
    function createLocal() {
      const Inferred = @record class {}
      @record class Local {}
      return [Inferred, @record class Named {}]
    }
    @record class User {}
    class Post { @record save() {} }
    export default @record class Comment {}
    createLocal()
    console.log(names.join(), Post.name)`
  const project = createProject({ 'main.js': 'import "./a.js"; import "./b.js"', 'a.js': source, 'b.js': source })
  const expected = 'User,Comment,Inferred,Local,Named Post\n'
  const outputs = [
    [await project.buildToString({ minify: true }), expected.repeat(2)],
    [(await rbundle.transform(source, { minify: true })).code, expected],
  ]
  for (const [code, stdout] of outputs) {
    expect(code).toContain('@')
    // Node cannot run decorators, so they are lowered in a second step.
    project.writeFiles({ 'out.mjs': (await rbundle.transform(code, { target: 'es2022' })).code })
    expect(project.runFile('out.mjs')).toBe(stdout)
  }
})
