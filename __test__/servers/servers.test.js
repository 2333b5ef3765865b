// Bundles for Node run from a directory that has no node_modules.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { testOnUnix } = require('../support/child.js')
const { createPackageFiles } = require('../support/consumer.js')
const { createList, createProject, createRandom, getErrors, rbundle } = require('../support/index.js')
const { installPackages } = require('../support/packages.js')

const VARIANTS = [
  ['cjs', { format: 'cjs' }],
  ['minified esm', { format: 'esm', minify: true }],
]

/** Builds into a new directory outside the project. `runMain` runs the output there. */
async function deployBundle(buildOptions) {
  const deployment = createProject()
  const main = buildOptions.format === 'esm' ? 'main.mjs' : 'main.cjs'
  const outfile = deployment.resolvePath(main)
  const { warnings } = await rbundle.build({ platform: 'node', outfile, ...buildOptions })
  const isFile = name => fs.statSync(deployment.resolvePath(name)).isFile()
  const copies = deployment.listFiles().filter(name => name !== main && isFile(name))
  return {
    ...deployment,
    warnings,
    copies: copies.map(name => name.replaceAll(path.sep, '/').replace(/-[A-Z2-7]{8}\./, '-HASH.')),
    runMain: () => deployment.runFile(main).trim(),
  }
}

/** A project whose entry point prints the export of the package `dep`, which has `files`. */
const createDependent = (files, manifest, projectFiles) =>
  createProject({
    'main.js': "Promise.resolve(require('dep')).then(value => console.log(value.default ?? value))",
    ...createPackageFiles('dep', files, manifest),
    ...projectFiles,
  })

const deployProject = (project, options) => deployBundle(project.createOptions(options))

const PRELUDE = "const fs = require('fs'), path = require('path');"
const MODULE_PRELUDE = "import fs from 'fs'; import path from 'path'; import { fileURLToPath } from 'url';"

describe.each(VARIANTS)('%s', (_, options) => {
  test('a server with native addons and a logging thread', async () => {
    const directory = path.join(__dirname, 'app')
    installPackages(directory)
    const entryPoints = [path.join(directory, 'server.mjs')]
    const deployment = await deployBundle({ entryPoints, bundle: true, logLevel: 'silent', ...options })
    expect(deployment.warnings).toEqual([])
    expect(deployment.copies.filter(name => !/\.node$|^(worker|file)-HASH\./.test(name))).toEqual([])
    expect(JSON.parse(deployment.runMain()).msg).toBe('bcrypt true, argon2 true')
  })

  test.each([
    ['join', "path.join(__dirname, '..', 'data', 'en.txt')", ['data/en.txt']],
    ['compiled resolve', "(0, path.resolve)(__filename, '../../data/en.txt')", ['data/en.txt']],
    ['concatenation', "__dirname + '/../data/en.txt'", ['data/en.txt', 'lib/index.js', 'package.json']],
    ['template', '`${path.dirname(__dirname)}/data/en.txt`', ['data/en.txt']],
    ['computed name', "path.join(__dirname, '../data', String('en') + '.txt')", ['data/de #1.txt', 'data/en.txt']],
    [
      'directory',
      "String(path.join(__dirname, '../data')) + '/en.txt'",
      ['data/de #1.txt', 'data/en.txt', 'data/x.bin'],
    ],
    ['require.resolve', "require.resolve('../data/en.txt')", ['data/en.txt']],
  ])('a path in CommonJS: %s', async (_, expression, expectedFiles) => {
    const project = createDependent(
      {
        'lib/index.js': `${PRELUDE} module.exports = fs.readFileSync(${expression}, 'utf8')`,
        'data/en.txt': 'hello',
        'data/de #1.txt': 'hallo',
        'data/x.bin': '',
        'data/.env': 'SECRET=1',
        'data/node_modules/other/a.txt': '',
        'README.md': '',
      },
      { main: 'lib/index.js' },
    )
    const deployment = await deployProject(project, options)
    expect(deployment.warnings).toEqual([])
    expect(deployment.copies).toEqual(expectedFiles.map(file => `package-files/dep/${file}`))
    expect(deployment.runMain()).toBe('hello')
  })

  test.each([
    "const file = path.join(import.meta.dirname, 'data/en.txt')",
    "const __dirname = path.dirname(fileURLToPath(import.meta.url)), file = path.join(__dirname, 'data', 'en.txt')",
    "const root = fileURLToPath(new URL('.', import.meta.url)), file = root + 'data/en.txt'",
    "const file = new URL(`./data/${String('en')}.txt`, import.meta.url)",
    "function getFile() { return path.join(import.meta.dirname, 'data/en.txt') }; const file = getFile()",
    "const root = import.meta.dirname; function getFile() { return root + '/data/en.txt' }; const file = getFile()",
    "const r = import.meta.dirname; function getFile() { return r + '/data/en.txt' }; const file = getFile()",
    "const directory = new URL('./data/', import.meta.url), file = new URL('en.txt', directory)",
  ])('a path in an ES module: %s', async statement => {
    const project = createDependent({
      'index.js': `${MODULE_PRELUDE} ${statement}; export default fs.readFileSync(file, 'utf8')`,
      'data/en.txt': 'hello',
    })
    const deployment = await deployProject(project, options)
    expect(deployment.copies).toEqual(['package-files/dep/data/en.txt'])
    expect(deployment.runMain()).toBe('hello')
  })

  test.each([
    ["path.join(__dirname, 'worker.js')", 'worker'],
    ["require.resolve('./worker')", 'worker'],
    ['__filename', 'dep'],
  ])('a worker at %s gets a bundle', async (expression, name) => {
    const postMessage = "require('worker_threads').parentPort.postMessage(require('./value.js'))"
    const project = createDependent({
      'index.js': `${PRELUDE} const { Worker, isMainThread } = require('worker_threads')
        if (isMainThread) module.exports = new Promise(resolve => new Worker(${expression}).on('message', resolve))
        else ${postMessage}`,
      'worker.js': postMessage,
      'value.js': 'module.exports = 42',
    })
    const deployment = await deployProject(project, options)
    expect(deployment.copies).toEqual([expect.stringContaining(`${name}-HASH.`)])
    expect(deployment.runMain()).toBe('42')
  })

  test('a script that is read as text is copied unchanged', async () => {
    const project = createDependent({
      'index.js': `${PRELUDE} const file = path.join(__dirname, 'client.js'); module.exports = fs.readFileSync(file, 'utf8')`,
      'client.js': "require( './index.js' )",
    })
    expect((await deployProject(project, options)).runMain()).toBe("require( './index.js' )")
  })

  test('`createRequire` and `require` of a joined path share the bundled module', async () => {
    const project = createDependent({
      'index.js': `import { createRequire } from 'module'; import path from 'path'; import state from './state.js'
        const require = createRequire(import.meta.url)
        const loadMissing = () => require('missing')
        const instances = [require('./state.js'), require(path.join(import.meta.dirname, 'state'))]
        export default [instances.every(instance => instance === state), typeof loadMissing].join()`,
      'state.js': 'module.exports = {}',
    })
    const deployment = await deployProject(project, options)
    expect(deployment.copies).toEqual([])
    expect(deployment.runMain()).toBe('true,function')
  })

  test("the program's own `__dirname`, and a path that names no file of a package, stay in the output directory", async () => {
    const project = createProject({
      'main.js': `${PRELUDE} console.log(path.join(__dirname, 'public') + '\\n' + require('dep'))`,
      'public/index.html': '',
      '.env': 'SECRET=1',
      'secret.txt': '',
      ...createPackageFiles('dep', {
        'index.js': `${PRELUDE} fs.existsSync(path.join(__dirname, '../../secret.txt'))
          fs.existsSync(path.join(__dirname, '.env')); module.exports = __dirname`,
        '.env': 'SECRET=1',
      }),
    })
    const deployment = await deployProject(project, options)
    expect(deployment.copies).toEqual([])
    expect(deployment.runMain().split('\n')).toEqual([deployment.resolvePath('public'), deployment.directory])
  })

  test('a missing optional dependency throws at run time', async () => {
    const project = createDependent(
      {
        'index.js': "module.exports = require('./dist/load.js')",
        'dist/package.json': '{ "type": "commonjs" }',
        'dist/load.js': `const loaders = [() => require('@scope/peer/sub'), () => import('@scope/peer'), () => require('extra')]
          module.exports = Promise.all(loaders.map(load => Promise.try(load).catch(error => error.code))).then(String)`,
      },
      { peerDependenciesMeta: { '@scope/peer': { optional: true } }, optionalDependencies: { extra: '1' } },
    )
    expect((await deployProject(project, options)).runMain()).toBe(
      'MODULE_NOT_FOUND,ERR_MODULE_NOT_FOUND,MODULE_NOT_FOUND',
    )
  })
})

test.each([
  ['a required peer', "require('peer')", { optional: false }, {}],
  ['a browser build', "require('peer')", { optional: true }, { platform: 'browser' }],
  ['a hoisted import statement', "import 'peer'", { optional: true }, { format: 'esm' }],
])('a missing package is an error for %s', async (_, source, peer, options) => {
  const project = createDependent({ 'index.js': source }, { peerDependenciesMeta: { peer } })
  expect(await getErrors(deployProject(project, options))).toMatchObject([{ text: 'Could not resolve "peer"' }])
})

test.each(VARIANTS)('random paths read the same files as unbundled: %s', async (_, options) => {
  const random = createRandom(20)
  const createDirectory = () => createList(random.nextInt(3), () => `${random.pick(['a', 'b c', '#%', 'é'])}/`).join('')
  const quote = JSON.stringify
  const pathSyntaxes = [
    file => `path.join(__dirname, ${file.split('/').map(segment => quote(segment))})`,
    file => `path.resolve(path.dirname(__filename), ${quote(file)})`,
    file => `__dirname + path.sep + ${quote(file)}`,
    file => `\`\${__dirname}/${file}\``,
    file => `path.join(__dirname, ${quote(file.slice(0, -5))} + String(${quote(file.at(-5))}) + '.txt')`,
  ]
  const names = createList(30, index => `${random.pick(['', '@scope/'])}dep${index}`)
  const project = createProject({ 'main.js': `console.log(${names.map(name => `require('${name}')`)})` })
  for (const name of names) {
    const [main, data] = [`${createDirectory()}index.js`, `${createDirectory()}data.txt`]
    const expression = random.pick(pathSyntaxes)(path.posix.relative(path.posix.dirname(main), data))
    const files = { [main]: `${PRELUDE} module.exports = fs.readFileSync(${expression}, 'utf8')`, [data]: name }
    project.writeFiles(createPackageFiles(name, files, { main }))
  }
  const deployment = await deployProject(project, options)
  expect(deployment.warnings).toEqual([])
  expect(deployment.runMain()).toBe(project.runFile('main.js').trim())
})

describe('addons', () => {
  test('are copied from the project and from packages, also without an extension', async () => {
    const project = createProject({
      'main.js': "require('./build/own.node'); require('dep')",
      'build/own.node': 'own',
      ...createPackageFiles('dep', {
        'index.js': "require('./build/a'); try { require(`./missing/${process.arch}.node`) } catch {}",
        'build/a.node': 'a',
        'build/unused.node': '',
      }),
    })
    const { copies, warnings } = await deployProject(project)
    expect({ copies, warnings }).toEqual({ copies: ['own-HASH.node', 'package-files/dep/build/a.node'], warnings: [] })
  })

  test.each([{ splitting: true, chunkNames: 'chunks/[hash]' }, { preserveModules: true }])(
    'are found when `require` is defined in another directory, with %j',
    async options => {
      const project = createProject({
        'a/main.js': "try { require('./own.node') } catch (error) { console.log(error.code) }",
        'a/own.node': 'not a shared library',
        'b/c/other.js': "require('os')",
      })
      const entryPoints = ['a/main.js', 'b/c/other.js']
      const outExtension = { '.js': '.mjs' }
      await project.build({
        entryPoints,
        platform: 'node',
        format: 'esm',
        outdir: 'out',
        outExtension,
        assetNames: '[dir]/[name]',
        ...options,
      })
      expect(project.runFile('out/a/main.mjs')).toBe('ERR_DLOPEN_FAILED\n')
    },
  )

  test('follow `loader`, and need one in a browser build', async () => {
    const project = createDependent({ 'index.js': "module.exports = require('./a.node')", 'a.node': 'text' })
    expect((await deployProject(project, { loader: { '.node': 'text' } })).runMain()).toBe('text')
    const [error] = await getErrors(deployProject(project, { platform: 'browser' }))
    expect(error.text).toMatch('No loader is configured for ".node" files')
  })
})

describe('copies', () => {
  const READ_DATA = `${PRELUDE} module.exports = fs.readFileSync(path.join(__dirname, 'data.txt'), 'utf8')`

  test('of two versions of a package are separate', async () => {
    const project = createProject({
      'main.js': "console.log(require('dep'), require('parent'))",
      ...createPackageFiles('dep', { 'index.js': READ_DATA, 'data.txt': 'first' }),
      ...createPackageFiles('parent', { 'index.js': "module.exports = require('dep')" }),
      ...createPackageFiles('dep', { 'index.js': READ_DATA, 'data.txt': 'second' }, {}, 'node_modules/parent/'),
    })
    expect((await deployProject(project)).runMain()).toBe('first second')
  })

  test.each([
    [{ define: { 'import.meta.url': '"file:///other.js"' } }],
    [{ publicPath: 'https://example.com/', assetNames: 'assets/[hash]', sourcemap: true, metafile: true }],
    [{ target: 'es5', minify: true }],
    [{ format: 'iife' }],
  ])('are found with %j', async options => {
    const project = createDependent({ 'index.js': READ_DATA, 'data.txt': 'hello' })
    expect((await deployProject(project, options)).runMain()).toBe('hello')
  })

  test('are found from a chunk in a subdirectory', async () => {
    const main = "import('dep').then(dep => console.log(dep.default))"
    const project = createDependent({ 'index.js': READ_DATA, 'data.txt': 'hello' }, {}, { 'main.js': main })
    const outExtension = { '.js': '.mjs' }
    await project.build({
      platform: 'node',
      format: 'esm',
      splitting: true,
      outdir: 'out',
      chunkNames: 'a/b/[hash]',
      outExtension,
    })
    fs.rmSync(project.resolvePath('node_modules'), { recursive: true })
    expect(project.runFile('out/main.mjs')).toBe('hello\n')
  })

  testOnUnix('exclude links, and keep programs executable', async () => {
    const project = createDependent(
      {
        'index.js': `${PRELUDE} const directory = path.join(__dirname, 'bin')
          module.exports = require('child_process').execFileSync(path.join(directory, 'tool'), { encoding: 'utf8' })`,
        'bin/tool': '#!/bin/sh\necho hello',
        'bin/file-link': { symlink: '../../../private/key' },
        'bin/directory-link': { symlink: '../../../private' },
      },
      {},
      { 'private/key': 'SECRET' },
    )
    const deployment = await deployProject(project)
    expect(deployment.copies).toEqual(['package-files/dep/bin/tool'])
    expect(deployment.runMain()).toBe('hello')
  })

  test('follow the changes to a directory in a rebuild', async () => {
    const project = createDependent({
      'index.js': `${PRELUDE} module.exports = fs.readdirSync(path.join(__dirname, 'data')).join()`,
      'data/a': '',
    })
    const context = await rbundle.context(project.createOptions({ platform: 'node', outdir: 'out' }))
    try {
      await context.rebuild()
      project.writeFiles({ 'node_modules/dep/data/b': '' })
      await context.rebuild()
    } finally {
      await context.dispose()
    }
    expect(project.runFile('out/main.js')).toBe('a,b\n')
  })
})

describe('a package with unknown paths', () => {
  const createUnknownDependent = (expression, projectFiles) =>
    createDependent(
      {
        'index.js': `${PRELUDE} const name = String('a.js')\nmodule.exports = ${expression}`,
        'a.js': "module.exports = 'a.js'",
        'drivers/a.js': "module.exports = require('../a.js')",
      },
      {},
      { ...createPackageFiles('bindings', { 'index.js': 'module.exports = String' }), ...projectFiles },
    )
  const READ_ANY_FILE = "fs.readFileSync(path.join(__dirname, name), 'utf8').slice(18, -1)"

  test.each([
    READ_ANY_FILE,
    'fs.readdirSync(__dirname)[0]',
    "require(path.join(__dirname, 'drivers', name))",
    "require('bindings')(name)",
  ])('stays external: %s', async expression => {
    const project = createUnknownDependent(expression)
    const { warnings, metafile } = await project.build({ platform: 'node', outdir: 'out', metafile: true })
    expect(warnings).toMatchObject([
      {
        id: 'unknown-package-files',
        text: 'The package "dep" loads files whose paths are known only at run time, so it is not bundled',
        location: { file: 'node_modules/dep/index.js', line: 2 },
      },
    ])
    expect(Object.keys(metafile.inputs)).toEqual(['main.js'])
    expect(project.runFile('out/main.js')).toBe('a.js\n')
  })

  test.each([
    [{ packages: 'bundle' }, 2],
    [{ external: ['dep'] }, 1],
    [{ platform: 'neutral', external: ['fs', 'path'], mainFields: ['main'] }, 2],
  ])('gives no warning with %j', async (options, inputCount) => {
    const project = createUnknownDependent(READ_ANY_FILE)
    const { warnings, metafile } = await project.build({ platform: 'node', outdir: 'out', metafile: true, ...options })
    expect(warnings).toEqual([])
    expect(Object.keys(metafile.inputs)).toHaveLength(inputCount)
  })

  test('is bundled with a warning if Node could not resolve its specifier', async () => {
    const project = createUnknownDependent(READ_ANY_FILE, { 'main.js': "require('alias')" })
    const options = { platform: 'node', outdir: 'out', metafile: true, alias: { alias: 'dep' } }
    const { warnings, metafile } = await project.build(options)
    expect(warnings).toMatchObject([{ text: expect.stringContaining('may be missing from the output') }])
    expect(metafile.inputs).toHaveProperty(['node_modules/dep/index.js'])
  })
})
