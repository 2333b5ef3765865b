// From changed files to updates, and to the outputs for the next page load.
'use strict'

const { SourceMap } = require('node:module')
const path = require('node:path')
const { createList, createRandom } = require('../support/index.js')
const { startApp } = require('./support.js')

jest.setTimeout(60_000)

const SELF_ACCEPT = 'import.meta.hot.accept()'
const createMain = specifier => `import value from '${specifier}'; log(value); ${SELF_ACCEPT}`
const getLastUpdate = app => app.builds.findLast(build => build.update?.code).update
const listUpdatedIds = app => getLastUpdate(app).code.match(/(?<=^\{id:")[^"]+/gm)

test('an edit loads only its own module and the modules that it adds', async () => {
  const loadedNames = []
  const plugin = {
    name: 'record',
    setup: build => build.onLoad({ filter: /\.js$/ }, args => void loadedNames.push(path.basename(args.path))),
  }
  const files = { 'main.js': createMain('./a.js'), 'a.js': 'export default 1', 'lib/b.js': 'export default 3' }
  const app = await startApp(files, { plugins: [plugin] })
  loadedNames.length = 0
  expect((await app.edit({ 'a.js': 'let a b' }))[0]).toMatch(/^error /)
  expect(loadedNames.splice(0)).toEqual(['a.js'])
  expect(await app.edit({ 'a.js': 'export default 2' })).toEqual(['2'])
  expect([loadedNames.splice(0), listUpdatedIds(app)]).toEqual([['a.js'], ['a.js']])
  expect(await app.edit({ 'a.js': `export { default } from './lib/b.js'` })).toEqual(['3'])
  expect([loadedNames.splice(0), listUpdatedIds(app)]).toEqual([
    ['a.js', 'b.js'],
    ['a.js', 'lib/b.js'],
  ])
  expect(await app.edit({ 'lib/b.js': 'export default 4' })).toEqual(['4'])
})

test('a page load after an edit renders only the pack of that module', async () => {
  const app = await startApp({
    'main.js': `import 'library'; import('./lazy.js'); ${createMain('./a.js')}`,
    'a.js': 'export default 1',
    'lazy.js': '',
    'node_modules/library/index.js': '',
  })
  await app.edit({ 'a.js': 'export default 2' })
  expect((await app.openPage()).lines).toEqual(['2'])
  const { files, update } = app.builds.at(-1)
  const names = files.map(file => path.basename(file.path).replace(/-[A-Z2-7]{8}/, '-HASH'))
  expect(names.sort()).toEqual(['main-HASH.js', 'main.js', 'rbundle-manifest.js'])
  expect(update).toEqual({ version: 2, isComplete: true, paths: app.builds[0].update.paths })
})

test('a file that stays empty is an edit, and not an unfinished save', async () => {
  const app = await startApp({ 'main.js': createMain('./a.js'), 'a.js': 'export default 1' })
  expect(await app.edit({ 'a.js': '' })).toEqual(['[object Object]'])
})

describe('errors', () => {
  const files = { 'main.js': `import './b.js'; ${createMain('./a.js')}`, 'a.js': 'export default 1', 'b.js': '' }

  test('the update after an error has every change since the last success', async () => {
    const app = await startApp(files)
    expect((await app.edit({ 'b.js': 'let a b' }))[0]).toMatch(/^error /)
    expect((await app.edit({ 'a.js': 'export default 2' }))[0]).toMatch(/^error /)
    expect(await app.edit({ 'b.js': `log('b')` })).toEqual(['b', '2'])
  })

  test('removing an export that another module imports is an error', async () => {
    const app = await startApp(files)
    const [line] = await app.edit({ 'a.js': 'export const other = 1' })
    expect(line).toBe('error No matching export in "a.js" for import "default"')
  })

  test('a deleted file is an error until it exists again', async () => {
    const app = await startApp(files)
    expect((await app.edit({ 'a.js': null }))[0]).toBe('error Could not resolve "./a.js"')
    expect(await app.edit({ 'a.js': 'export default 2' })).toEqual(['2'])
  })

  test('a module that is no longer imported causes no error', async () => {
    const app = await startApp(files)
    await app.edit({ 'main.js': createMain('./a.js') })
    expect(await app.edit({ 'b.js': 'let a b', 'a.js': 'export default 2' })).toEqual(['2'])
  })
})

test.each([
  ['a file that takes precedence', './a', { 'a.ts': `export default 'new'` }],
  ['package.json', '#a', { 'package.json': '{ "imports": { "#a": "./b.js" } }' }],
  ['tsconfig.json', '@a', { 'tsconfig.json': '{ "compilerOptions": { "paths": { "@a": ["./b.js"] } } }' }],
])('an import resolves again after a change of %s', async (_, specifier, changes) => {
  const app = await startApp({
    'main.js': createMain(specifier),
    'a.js': `export default 'old'`,
    'b.js': `export default 'new'`,
    'package.json': '{ "imports": { "#a": "./a.js" } }',
    'tsconfig.json': '{ "compilerOptions": { "paths": { "@a": ["./a.js"] } } }',
  })
  expect([app.lines, await app.edit(changes)]).toEqual([['old'], ['new']])
})

test('import.meta.glob sees a new file', async () => {
  const main = `log(Object.keys(import.meta.glob('./pages/*.js'))); ${SELF_ACCEPT}`
  const app = await startApp({ 'main.js': main, 'pages/a.js': '' })
  expect(await app.edit({ 'pages/b.js': 'export {}' })).toEqual(['./pages/a.js,./pages/b.js'])
})

test('a changed asset gets a new URL', async () => {
  const main = `import url from './a.png'; log(url); log(new URL('./b.png', import.meta.url).pathname); ${SELF_ACCEPT}`
  const app = await startApp({ 'main.js': main, 'a.png': 'a1', 'b.png': 'b1' }, { loader: { '.png': 'file' } })
  const readAssets = urls => urls.map(url => app.project.readFile(`out${url}`))
  expect(readAssets(app.lines)).toEqual(['a1', 'b1'])
  expect(readAssets(await app.edit({ 'a.png': 'a2' }))).toEqual(['a2', 'b1'])
  expect(readAssets(await app.edit({ 'b.png': 'b2' }))).toEqual(['a2', 'b2'])
})

test('a worker is an ordinary bundle, and a change of one of its modules reloads the page', async () => {
  const app = await startApp({
    'main.js': `class Worker { constructor(url) { log(url.pathname) } }
      new Worker(new URL('./worker.js', import.meta.url), { type: 'module' })`,
    'worker.js': `import value from './value.js'; console.log(value, import.meta.hot)`,
    'value.js': 'export default 1',
  })
  expect(app.project.runFile(`out${app.lines[0]}`)).toBe('1 undefined\n')
  expect(await app.edit({ 'value.js': 'export default 2' })).toEqual(['reload'])
  await app.renderOutputs()
  expect(app.project.runFile(`out${app.lines[0]}`)).toBe('2 undefined\n')
})

test('helpers, injected names, shared defines, deferred imports and externals work', async () => {
  const app = await startApp(
    {
      'main.js': `import defer * as lazy from './lazy.js'; import { sep } from 'node:path'
        const _$ = { ...CONFIG, shim }, __spreadValues = 'local'
        log(Object.values(_$), __spreadValues, sep); log(lazy.value); ${SELF_ACCEPT}`,
      'lazy.js': `log('lazy'); export const value = 1`,
      'shim.js': `export const shim = 'shim'`,
    },
    {
      supported: { 'object-rest-spread': false },
      define: { CONFIG: '{"a":1}' },
      inject: ['shim.js'],
      external: ['node:*'],
    },
  )
  expect(app.lines).toEqual([`1,shim local ${path.sep}`, 'lazy', '1'])
  const main = `import { EOL } from 'node:os'; log({ ...CONFIG }.a, typeof EOL)`
  expect(await app.edit({ 'main.js': main })).toEqual(['1 string'])
})

test('the source maps of a pack and of an update lead to the original positions', async () => {
  const createSource = padding => `import { a, b } from './lib.js'\n${padding}const é: number = a(b) + marker({ b })`
  const app = await startApp({ 'main.ts': createSource(''), 'lib.js': 'export const a = () => 1, b = 2' })
  function findOriginalPosition(code, map) {
    const lines = code.slice(0, code.indexOf('marker(')).split('\n')
    const entry = new SourceMap(JSON.parse(map)).findEntry(lines.length - 1, lines.at(-1).length)
    return [entry.originalSource, entry.originalLine, entry.originalColumn]
  }
  const pack = app.builds[0].files.find(file => /main-\w+\.js$/.test(file.path)).text
  const readPackMap = () => app.session.native.readSourceMap(app.project.resolvePath(`out${pack.match(/URL=(.*)/)[1]}`))
  expect(findOriginalPosition(pack, readPackMap())).toEqual(['../../main.ts', 1, 25])

  await app.edit({ 'main.ts': createSource('\n\n  ') })
  const { code } = getLastUpdate(app)
  expect(findOriginalPosition(code, Buffer.from(code.split('base64,')[1], 'base64'))).toEqual(['../../main.ts', 3, 27])

  // The first page still runs the first version of the pack.
  await app.renderOutputs()
  expect(findOriginalPosition(pack, readPackMap())).toEqual(['../../main.ts', 1, 25])
})

test.each([1, 2, 3])('after random edits from seed %d, a page equals one that loads a fresh build', async seed => {
  const random = createRandom(seed)
  const MODULE_COUNT = 7
  let editCount = 0
  const getName = index => `m${index}.js`
  function generateModule(index) {
    const targets = random.shuffle(createList(MODULE_COUNT, target => target).filter(target => target > index))
    const imported = targets.slice(0, random.nextInt(3))
    const styles = ['a', 'b', 'c'].filter(() => random.nextBoolean(0.2)).map(name => `import './${name}.css'\n`)
    const values = imported.map(target => `require('./${getName(target)}').value`)
    if (random.nextBoolean(0.3)) return `exports.value = [${++editCount}, ${values}]`
    const imports = imported.map(target => `import { value as v${target} } from './${getName(target)}'\n`)
    const statements = random.shuffle([...imports, ...styles]).join('')
    return `${statements}export const value = [${++editCount}, ${imported.map(target => `v${target}`)}]`
  }
  const files = {
    'main.js': `import { value } from './m0.js'; globalThis.value = value; ${SELF_ACCEPT}`,
    ...Object.fromEntries(createList(MODULE_COUNT, index => [getName(index), generateModule(index)])),
    ...Object.fromEntries(['a', 'b', 'c'].map(name => [`${name}.css`, `.${name} { top: 0 }`])),
  }
  const app = await startApp(files)
  for (let step = 0; step < 30; step++) {
    const index = random.nextInt(MODULE_COUNT)
    const name = `${random.pick(['a', 'b', 'c'])}.css`
    const changes = random.nextBoolean(0.2)
      ? { [name]: `.s${step} { top: 0 }` }
      : { [getName(index)]: generateModule(index) }
    // An edit of an unused file causes no update, so each step also edits the entry point.
    Object.assign(files, changes)
    app.project.writeFiles(changes)
    expect(await app.edit({ 'main.js': `${files['main.js']} // ${step}` })).toEqual([])
  }
  expect(await app.renderOutputs()).toEqual([])
  const readState = page => page.evaluate('JSON.stringify([value, listSelectors()])')
  const expected = await readState((await startApp(files)).page)
  expect([await readState(app.page), await readState((await app.openPage()).page)]).toEqual([expected, expected])
})
