// `import.meta.hot`, and the propagation of updates.
'use strict'

const { startApp } = require('./support.js')

jest.setTimeout(60_000)

const SELF_ACCEPT = 'import.meta.hot.accept()'

describe('accept', () => {
  test('an update runs the changed module and its importers up to the nearest boundary', async () => {
    const app = await startApp({
      'main.js': `import './view.js'; log('main')`,
      'view.js': `import { text } from './middle.js'; import './other.js'; export const shown = text; log('view', text)
        import.meta.hot.accept(module => log('accepted', shown, module.shown))`,
      'middle.js': `export * from './leaf.js'; log('middle')`,
      'other.js': `log('other')`,
      'leaf.js': `export const text = 1`,
    })
    expect(app.lines).toEqual(['middle', 'other', 'view 1', 'main'])
    expect(await app.edit({ 'leaf.js': 'export const text = 2' })).toEqual(['middle', 'view 2', 'accepted 1 2'])
    expect(await app.edit({ 'leaf.js': 'export const text = 3' })).toEqual(['middle', 'view 3', 'accepted 2 3'])
  })

  test('a module that accepts its dependencies does not run again', async () => {
    const app = await startApp({
      'main.js': `import './a.js'; import './b'; import './c/index.js'; log('main')
        import.meta.hot.accept('./a.js', a => log('a', a.default))
        import.meta.hot.accept(['./b.js', './c'], ([b, c]) => log('list', b?.default, c?.default))`,
      'a.js': 'export default 1',
      'b.js': 'export default 1',
      'c/index.js': 'export default 1',
    })
    expect(await app.edit({ 'a.js': 'export default 2' })).toEqual(['a 2'])
    expect(await app.edit({ 'b.js': 'export default 3' })).toEqual(['list 3 undefined'])
    expect(await app.edit({ 'c/index.js': 'export default 4' })).toEqual(['list undefined 4'])
  })

  test('the page reloads if one path to the entry point has no boundary', async () => {
    const app = await startApp({
      'main.js': `import './view.js'; import './shared.js'`,
      'view.js': `import './shared.js'; ${SELF_ACCEPT}`,
      'shared.js': `log(1)`,
    })
    expect(await app.edit({ 'shared.js': 'log(2)' })).toEqual(['reload'])
  })

  test('an update passes through cycles, CommonJS, top-level await and import()', async () => {
    const app = await startApp({
      'main.js': `const { read } = await import('./a.js'); log(read()); ${SELF_ACCEPT}`,
      'a.js': `import { value } from './b.js'; export function read() { return value }`,
      'b.js': `import './a.js'; import c from './c.cjs'; export const value = await c.value`,
      'c.cjs': `exports.value = require('./d.json').value`,
      'd.json': '{ "value": 1 }',
    })
    expect(app.lines).toEqual(['1'])
    expect(await app.edit({ 'd.json': '{ "value": 2 }' })).toEqual(['2'])
  })

  test.each([
    ['the boundary', 'view.js', `import './leaf.js'; throw new Error('failure'); ${SELF_ACCEPT}`],
    ['its dependency', 'leaf.js', `throw new Error('failure')`],
  ])('the next update works after %s has thrown', async (_, name, text) => {
    const files = {
      'main.js': `import './view.js'`,
      'view.js': `import './leaf.js'; log('view'); ${SELF_ACCEPT}`,
      'leaf.js': `export {}`,
    }
    const app = await startApp(files)
    expect(await app.edit({ [name]: text })).toEqual(['threw failure'])
    expect(await app.edit({ [name]: files[name] })).toEqual(['view'])
  })
})

test('dispose passes data to the next instance, and listeners of a replaced module are removed', async () => {
  const createModule = version => `const { hot } = import.meta; log('run', hot.data.count)
    hot.dispose(data => { data.count = (data.count ?? 0) + 1 })
    hot.on('vite:afterUpdate', ({ updates }) => log('after', ${version}, updates[0].path))
    hot.accept()`
  const app = await startApp({ 'main.js': createModule(1) })
  expect(await app.edit({ 'main.js': createModule(2) })).toEqual(['run 1', 'after 2 /main.js'])
  expect(await app.edit({ 'main.js': createModule(3) })).toEqual(['run 2', 'after 3 /main.js'])
})

test('modules that are no longer imported are pruned, and run again when they are imported again', async () => {
  const createModule = (name, other) => `import './${other}.js'; log('run ${name}')
    import.meta.hot.dispose(() => log('dispose ${name}')); import.meta.hot.prune(() => log('prune ${name}'))`
  const main = `import './a.js'; ${SELF_ACCEPT}`
  const app = await startApp({ 'main.js': main, 'a.js': createModule('a', 'b'), 'b.js': createModule('b', 'a') })
  expect((await app.edit({ 'main.js': SELF_ACCEPT })).sort()).toEqual(['dispose a', 'dispose b', 'prune a', 'prune b'])
  expect(await app.edit({ 'main.js': main })).toEqual(['run b', 'run a'])
})

test('invalidate passes an update on to the importers', async () => {
  const createLeaf = value => `export const value = ${value}
    import.meta.hot.accept(module => module.value === value || import.meta.hot.invalidate())`
  const view = `import { value } from './leaf.js'; log('view', value);`
  const app = await startApp({
    'main.js': `import './view.js'`,
    'view.js': view + SELF_ACCEPT,
    'leaf.js': createLeaf(1),
  })
  expect(await app.edit({ 'leaf.js': `${createLeaf(1)}; log('leaf')` })).toEqual(['leaf'])
  expect(await app.edit({ 'leaf.js': createLeaf(2) })).toEqual(['view 2'])
  expect(await app.edit({ 'view.js': view })).toEqual(['view 2'])
  expect(await app.edit({ 'leaf.js': createLeaf(3) })).toEqual(['reload'])
})

describe('lazy modules', () => {
  const files = {
    'main.js': `globalThis.load = async () => (await import('./lazy.js')).value; ${SELF_ACCEPT}`,
    'lazy.js': `export { value } from './shared.js'`,
    'shared.js': `export const value = 'first'`,
  }

  test('are not in the files that the entry point loads, and have the edits made before they load', async () => {
    const app = await startApp(files)
    const pack = app.builds[0].files.find(file => /main-\w+\.js$/.test(file.path))
    expect(pack.text).not.toContain('first')
    expect(await app.edit({ 'shared.js': `export const value = 'second'` })).toEqual([])
    expect(await app.page.evaluate('load()')).toBe('second')
  })

  test('are fetched when an update imports them statically', async () => {
    const app = await startApp(files)
    expect(await app.edit({ 'main.js': `import { value } from './shared.js'; log(value)` })).toEqual(['first'])
  })
})

describe('style sheets', () => {
  test('are replaced without running their importers, also through @import', async () => {
    const app = await startApp({
      'main.js': `import './a.css'; import './b.css'`,
      'a.css': `@import './base.css'; .a {top: 0}`,
      'b.css': '.b {top: 0}',
      'base.css': '.base {top: 0}',
    })
    expect(await app.edit({ 'base.css': '.changed {top: 0}' })).toEqual([])
    expect(await app.page.evaluate('listSelectors()')).toEqual(['changed', 'a', 'b'])
  })

  test('follow the order of the imports as these are added, moved and removed', async () => {
    const createView = names => names.map(name => `import './${name}.css';`).join('') + SELF_ACCEPT
    const app = await startApp({
      'main.js': `import './view.js'; import './last.css'`,
      'view.js': createView(['a']),
      ...Object.fromEntries(['a', 'b', 'last'].map(name => [`${name}.css`, `.${name} {top: 0}`])),
    })
    for (const names of [['b', 'a'], ['a', 'b'], ['b']]) {
      await app.edit({ 'view.js': createView(names) })
      expect(await app.page.evaluate('listSelectors()')).toEqual([...names, 'last'])
    }
  })

  test('a CSS module runs its importers only if its class names change', async () => {
    const app = await startApp({
      'main.js': `import classes from './a.module.css'; log(classes.x.split(' ').length); ${SELF_ACCEPT}`,
      'a.module.css': `.x { composes: y from './b.module.css'; top: 0 }`,
      'b.module.css': '.y { top: 0 } .z { top: 0 }',
    })
    expect(app.lines).toEqual(['2'])
    expect(await app.edit({ 'b.module.css': '.y { top: 1px } .z { top: 0 }' })).toEqual([])
    expect(await app.edit({ 'b.module.css': '.z { top: 0 } .y { composes: z }' })).toEqual(['3'])
  })

  test('?inline and ?url pass a change on to their importers', async () => {
    const app = await startApp({
      'main.js': `import text from './a.css?inline'; import url from './a.css?url'
        log(text.match(/^\\.\\w+/m)[0]); globalThis.url = url; ${SELF_ACCEPT}`,
      'a.css': `@import './b.css';`,
      'b.css': '.first { top: 0 }',
    })
    expect(await app.edit({ 'b.css': '.second { top: 0 }' })).toEqual(['.second'])
    expect(app.project.readFile(`out${(await app.page.evaluate('url')).split('?')[0]}`)).toContain('.second')
    expect(await app.page.evaluate('listSelectors()')).toEqual([])
  })
})
