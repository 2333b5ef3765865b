// tsconfig.json: project references, `paths` precedence and ProjectReader.
'use strict'

const { buildAndRun, getErrors, createProject, rbundle } = require('../support/index.js')
const { waitUntil } = require('../support/waiting.js')

/** Returns a tsconfig that is identifiable in the output: JSX calls `name`, and `@project` resolves to `name`.ts. */
const createConfig = (name, fields, compilerOptions) =>
  JSON.stringify({
    compilerOptions: { jsxFactory: name, paths: { '@project': [`\${configDir}/${name}.ts`] }, ...compilerOptions },
    ...fields,
  })
const createReferences = (...paths) => ({ references: paths.map(path => ({ path })) })

/** Builds each of `paths`, and returns the name of the project that compiled it. */
async function getProjectNames(configs, paths, options) {
  const project = createProject({ ...configs, ...Object.fromEntries(paths.map(path => [path, '<a />'])) })
  const texts = await Promise.all(
    paths.map(path =>
      project.buildToString({ entryPoints: [path], loader: { '.vue': 'tsx' }, jsxSideEffects: true, ...options }),
    ),
  )
  return Object.fromEntries(paths.map((path, index) => [path, /(\w+)\("a"/.exec(texts[index])[1]]))
}

describe('references', () => {
  test.each([
    [
      { include: ['src'] },
      {
        'src/a.tsx': 'app',
        'src/deep/b.tsx': 'app',
        'src/c.vue': 'app',
        'src2/a.tsx': 'root',
        'src/.hidden/a.tsx': 'root',
      },
    ],
    [{ include: ['src/*.tsx'] }, { 'src/a.tsx': 'app', 'src/deep/b.tsx': 'root', 'src/a.jsx': 'root' }],
    [
      { include: ['**/page?.tsx', '.storybook/*'] },
      { 'page1.tsx': 'app', 'a/b/page2.tsx': 'app', 'page10.tsx': 'root', '.storybook/a.tsx': 'app' },
    ],
    [{ include: ['src/[id]/{a}*'] }, { 'src/[id]/{a}1.tsx': 'app', 'src/i/a1.tsx': 'root' }],
    [{ include: ['src\\**\\*'] }, { 'src/a.tsx': 'app', 'a.tsx': 'root' }],
    [{ exclude: ['test', '**/*.spec.tsx'] }, { 'a.tsx': 'app', 'test/deep/a.tsx': 'root', 'src/a.spec.tsx': 'root' }],
    [
      { files: ['src/a.tsx'], exclude: ['src'] },
      { 'src/a.tsx': 'app', 'src/b.tsx': 'root' },
    ],
    [{ extends: './config/base' }, { 'config/a.tsx': 'root', 'inherited/a.tsx': 'app', 'own/a.tsx': 'app' }],
  ])('a project with %j contains its inputs only', async (fields, expected) => {
    const configs = {
      'tsconfig.json': createConfig('root', { files: [], ...createReferences('./tsconfig.app.json') }),
      'tsconfig.app.json': '\uFEFF// A comment\r\n' + createConfig('app', fields),
      'config/base.json': JSON.stringify({ include: ['../inherited', '${configDir}/own'] }),
    }
    expect(await getProjectNames(configs, Object.keys(expected))).toEqual(expected)
  })

  test('are followed through directories and cycles, and the innermost project takes precedence', async () => {
    const configs = {
      'tsconfig.json': createConfig('root', createReferences('./outer', './tsconfig.scripts.json')),
      'outer/tsconfig.json': createConfig('outer', {
        include: ['../src', '../test'],
        ...createReferences('../tsconfig.inner.json', '..'),
      }),
      'tsconfig.inner.json': createConfig('inner', { include: ['src'] }),
      'tsconfig.scripts.json': createConfig('scripts', { include: ['src'] }, { allowJs: true }),
    }
    const expected = { 'src/a.tsx': 'inner', 'src/b.jsx': 'scripts', 'test/a.tsx': 'outer', 'a.tsx': 'root' }
    expect(await getProjectNames(configs, Object.keys(expected))).toEqual(expected)
    expect(await getProjectNames(configs, Object.keys(expected), { tsconfig: 'tsconfig.json' })).toEqual(expected)
  })

  test('that are missing get a warning, and invalid ones an error', async () => {
    const project = createProject({ 'a.ts': '', 'tsconfig.json': JSON.stringify(createReferences('./other')) })
    const { warnings } = await project.build({ write: false })
    expect(warnings).toMatchObject([
      { text: 'Cannot find referenced project "./other"', location: { file: 'tsconfig.json', column: 23 } },
    ])
    project.writeFiles({ 'other/tsconfig.json': '{ oops' })
    expect(await getErrors(project.build({ write: false }))).toMatchObject([
      { location: { file: 'other/tsconfig.json' } },
    ])
  })

  test('are watched', async () => {
    const project = createProject({
      'src/a.tsx': 'console.log(<a />)',
      'tsconfig.json': createConfig('root', createReferences('./config/app.json')),
    })
    let text = ''
    const plugins = [
      { name: 'record', setup: build => build.onEnd(result => void (text = result.outputFiles[0]?.text ?? '')) },
    ]
    const context = await rbundle.context(project.createOptions({ write: false, plugins }))
    try {
      await context.watch()
      await waitUntil(() => expect(text).toContain('root('))
      for (const name of ['created', 'edited']) {
        project.writeFiles({ 'config/app.json': createConfig(name, { include: ['../src'] }) })
        await waitUntil(() => expect(text).toContain(`${name}(`))
      }
    } finally {
      await context.dispose()
    }
  })
})

test('of two paths patterns with prefixes of equal length, the first applies', async () => {
  const files = {
    'a.ts': 'import "@/home-icon"',
    'first/home-icon.ts': 'console.log("first")',
    'second/home-icon.ts': 'console.log("second")',
  }
  const patterns = [
    ['@/*', ['./first/*']],
    ['@/*-icon', ['./second/*-icon']],
  ]
  const buildWithPaths = entries =>
    buildAndRun(files, { tsconfigRaw: { compilerOptions: { paths: Object.fromEntries(entries) } } })
  expect([await buildWithPaths(patterns), await buildWithPaths(patterns.toReversed())]).toEqual(['first\n', 'second\n'])
})

test('ProjectReader returns the merged options and the files that they depend on', () => {
  const { ProjectReader } = require('../../lib/api/binding.js')
  const project = createProject({
    'src/a.ts': '',
    'tsconfig.json': JSON.stringify(createReferences('./app.json')),
    'app.json': '{ "extends": "./base.json", "include": ["src"], "compilerOptions": { "jsx": "react" } }',
    'base.json': '{ "compilerOptions": { "esModuleInterop": true } }',
  })
  const reader = new ProjectReader(project.directory)
  const readConfig = () => JSON.parse(reader.read(project.resolvePath('src/a.ts')))
  expect(readConfig()).toMatchObject({
    tsconfigRaw: { compilerOptions: { jsx: 'react', esModuleInterop: true } },
    configFiles: ['app.json', 'base.json', 'tsconfig.json'].map(project.resolvePath),
    errors: [],
  })
  project.writeFiles({ 'base.json': '{ oops' })
  reader.refresh()
  expect([readConfig().errors.length, readConfig().errors.length]).toEqual([1, 1])
})
