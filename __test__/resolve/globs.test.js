// Computed paths in `require` and `import()`, and patterns as entry points.
'use strict'

const path = require('node:path')
const { buildAndRun, createList, createProject } = require('../support/index.js')

/** Returns a CommonJS module for each of `names`, which exports its own path. */
const createPathModules = (...names) =>
  Object.fromEntries(names.map(name => [name, `module.exports = ${JSON.stringify(name)}`]))

describe('a computed require resolves as in Node', () => {
  const files = {
    ...createPathModules(
      'lib/a.js',
      'lib/a/index.js',
      'lib/b/index.js',
      'lib/b/main.js',
      'lib/c/start.js',
      'lib/d/main/index.js',
    ),
    ...createPathModules(
      'lib/plugin-x/index.js',
      'lib/plugin-y.js',
      'lib/empty/other.js',
      'lib/e.js',
      'lib/deep/er/main.js',
    ),
    'lib/c/package.json': '{ "main": "start" }',
    'lib/e.json': '"lib/e.json"',
    'lib/f.json': '"lib/f.json"',
    'lib/g/index.json': '"lib/g/index.json"',
    'lib/alias': { symlink: 'b' },
    'lib/loop': { symlink: '.' },
  }
  const names = [
    'a',
    'a/',
    'a.js',
    'a/index',
    'b',
    'c',
    'd',
    'e',
    'e.json',
    'f',
    'g',
    'x',
    'y',
    'empty',
    'alias',
    'alias/main',
    'deep/er',
    'none',
  ]

  test.each([
    '"../lib/" + name',
    '`../lib/${name}/main`',
    '`../lib/${name}/`',
    '`../lib/plugin-${name}`',
    '`../lib/${name}.js`',
  ])('require(%s)', async expression => {
    const main = `for (const name of ${JSON.stringify(names)})
      try { console.log(name, require(${expression})) } catch (error) { console.log(name, error.code) }`
    const sources = { 'src/main.js': main, ...files }
    // A path with an empty segment is not normalized.
    const omitEmptySegments = output => (expression.includes('}/') ? output.replace(/^a\/ .*\n/m, '') : output)
    expect(omitEmptySegments(await buildAndRun(sources))).toBe(
      omitEmptySegments(createProject(sources).runFile('src/main.js')),
    )
  })
})

describe('importers of one pattern', () => {
  const count = 60
  const files = {
    'main.js': createList(count, index => `console.log(require("./pages/p${index}/index.js")(${index}))`).join('\n'),
    ...Object.fromEntries(
      createList(count, index => [
        `pages/p${index}/index.js`,
        'module.exports = n => require(`../../locales/l${n}.js`)',
      ]),
    ),
    ...createPathModules(...createList(count, index => `locales/l${index}.js`)),
  }

  test('share one table', async () => {
    const project = createProject(files)
    await project.build({ outfile: 'out.js' })
    expect(project.readFile('out.js').match(/\bcase /g)).toHaveLength(count)
    expect(project.runFile('out.js')).toBe(project.runFile('main.js'))
  })

  test('pass each specifier to plugins as written, with a matching resolveDir', async () => {
    const project = createProject(files)
    const calls = []
    const setup = build =>
      build.onResolve({ filter: /locales/ }, async ({ path: specifier, resolveDir, kind, pluginData }) => {
        if (pluginData) return undefined
        const resolved = await build.resolve(specifier, { resolveDir, kind, pluginData: true })
        calls.push([specifier, resolved.path, path.resolve(resolveDir, specifier)])
        return { external: true }
      })
    await project.buildToString({ plugins: [{ name: 'record', setup }] })
    expect(calls).toHaveLength(count)
    expect(calls).toContainEqual([
      '../../locales/l7.js',
      project.resolvePath('locales/l7.js'),
      project.resolvePath('locales/l7.js'),
    ])
  })
})

test('an external match keeps its specifier', async () => {
  const project = createProject({ 'src/main.js': 'require(`../build/${name}.node`)', 'build/addon.node': '' })
  expect(await project.buildToString({ external: ['*.node'], platform: 'node' })).toContain(
    'require("../build/addon.node")',
  )
})

describe('symbolic links', () => {
  const packageCount = 24
  const workspaces = Object.fromEntries(
    createList(packageCount, index => [
      [`packages/p${index}/src/main.js`, `module.exports = ${index}`],
      ...createList(index, dependency => [
        `packages/p${index}/node_modules/p${dependency}`,
        { symlink: `../../p${dependency}` },
      ]),
    ]).flat(),
  )

  async function listOutputs(files, options) {
    const project = createProject(files)
    const { outputFiles } = await project.build({ write: false, outdir: 'out', outbase: '.', ...options })
    return outputFiles.map(file => path.relative(project.resolvePath('out'), file.path).replaceAll('\\', '/'))
  }

  test.each([false, true])(
    '** visits each linked workspace once, with preserveSymlinks: %s',
    async preserveSymlinks => {
      const outputs = await listOutputs(workspaces, { entryPoints: ['packages/**/src/main.js'], preserveSymlinks })
      expect(outputs).toEqual(createList(packageCount, index => `packages/p${index}/src/main.js`).sort())
    },
  )

  test('a computed path resolves through linked workspaces', async () => {
    const main =
      'for (const name of ["p3", "p5/node_modules/p2"]) console.log(require(`./packages/${name}/src/main.js`))'
    expect(await buildAndRun({ 'main.js': main, ...workspaces })).toBe('3\n2\n')
  })

  test('** follows a symlink to a directory that is not otherwise reachable', async () => {
    const files = { 'vendor/deep/a.js': '', 'src/b.js': '', 'src/vendor': { symlink: '../vendor' } }
    expect(await listOutputs(files, { entryPoints: ['src/**'] })).toEqual(['src/b.js', 'src/vendor/deep/a.js'])
  })
})
