// Hot updates, errors and restarts, as a page in Chromium sees them.
'use strict'

const { SourceMap } = require('node:module')
const { withServer } = require('../support/consumer.js')
const { waitUntil } = require('../support/waiting.js')
const { createApp, createPage, openApp, openPage, serveApp } = require('./support.js')

const RENDER_LABEL = {
  'main.js': `import { label } from './label.js'
    root.textContent = label
    import.meta.hot.accept('./label.js', module => (root.textContent = module.label))`,
  'label.js': `export const label = 'first'`,
}

describe('import.meta.hot', () => {
  test('runs the importers up to a boundary, with dispose, data, prune and on', async () => {
    const { app, tab, editFile } = await openApp({
      'main.js': `import './log.js'; import './view.js'; log.push('main')`,
      'log.js': 'window.log = []',
      'view.js': `import { label } from './label.js'
        import './extra.js'
        const { data } = import.meta.hot
        log.push('view ' + label + ' ' + (data.count ?? 0))
        import.meta.hot.dispose(data => (data.count = (data.count ?? 0) + 1))
        import.meta.hot.on('vite:beforeUpdate', () => log.push('update'))
        import.meta.hot.accept()`,
      'extra.js': `import.meta.hot.prune(() => (window.isPruned = true))`,
      'label.js': `export const label = 'a'`,
    })
    await tab.expectValue('log', ['view a 0', 'main'])
    app.writeFiles({ 'label.js': `export const label = 'b'` })
    await tab.expectValue('log.slice(2)', ['update', 'view b 1'])
    editFile('view.js', `import './extra.js'`, '')
    await tab.expectValue('[log.slice(4), window.isPruned]', [['update', 'view b 2'], true])
    expect(tab).toMatchObject({ loadCount: 1, errors: [] })
  })

  test('invalidate passes an update on, and a page without a boundary reloads', async () => {
    const { tab, editFile } = await openApp({
      ...RENDER_LABEL,
      'label.js': `export const label = 'first'; import.meta.hot.accept(() => import.meta.hot.invalidate())`,
    })
    editFile('label.js', 'first', 'second')
    await tab.expectText('second')
    expect(tab.loadCount).toBe(1)
    editFile('main.js', '= label', `= label + '!'`)
    await tab.expectText('second!')
    expect(tab.loadCount).toBe(2)
  })

  test('a lazy module loads in its current version, and is then updated', async () => {
    const { tab, editFile } = await openApp({
      'main.js': `import './label.js'; import.meta.hot.accept('./label.js', module => (window.label = module.label))
        window.loadLazy = () => import('./lazy.js').then(() => {})`,
      'label.js': `export const label = 'first'`,
      'lazy.js': `import value from './value.cjs'; root.textContent = await value; import.meta.hot.accept()`,
      'value.cjs': `module.exports = 'a'`,
    })
    editFile('value.cjs', `'a'`, `'b'`)
    editFile('label.js', 'first', 'second')
    await tab.expectValue('window.label', 'second')
    await tab.page.evaluate('loadLazy()')
    await tab.expectText('b')
    editFile('value.cjs', `'b'`, `'c'`)
    await tab.expectText('c')
    expect(tab).toMatchObject({ loadCount: 1, errors: [] })
  })
})

test('style sheets and CSS modules are replaced in place', async () => {
  const { tab, editFile } = await openApp({
    'main.js': `import './global.css'; import './view.js'`,
    'index.html': createPage('main.js', '<link rel="stylesheet" href="/linked.css">'),
    'view.js': `import styles from './view.module.css'; root.className = Object.values(styles).join(' '); import.meta.hot.accept()`,
    'global.css': '#root { width: 1px }',
    'linked.css': '#root { height: 1px }',
    'view.module.css': '.first { order: 1 }',
  })
  const getStyle = '(({ width, height, order }) => [width, height, order])(getComputedStyle(root))'
  await tab.expectValue(getStyle, ['1px', '1px', '1'])
  editFile('global.css', '1px', '2px')
  await tab.expectValue(getStyle, ['2px', '1px', '1'])
  editFile('linked.css', '1px', '3px')
  await tab.expectValue(getStyle, ['2px', '3px', '1'])
  editFile('view.module.css', '.first { order: 1 }', '.second { order: 4 }')
  await tab.expectValue(getStyle, ['2px', '3px', '4'])
  expect(tab).toMatchObject({ loadCount: 1, errors: [] })
})

test('the source map of an update locates a stack frame', async () => {
  const { app, tab } = await openApp(RENDER_LABEL)
  const debugSession = await tab.page.context().newCDPSession(tab.page)
  const scripts = []
  debugSession.on('Debugger.scriptParsed', script => scripts.push(script))
  await debugSession.send('Debugger.enable')
  const source = `// A comment\n\n\nexport const label = 'second'\n  window.stack = new Error().stack`
  app.writeFiles({ 'label.js': source })
  await tab.expectText('second')
  const [, url, line, column] = /at (?:.* \()?(.+):(\d+):(\d+)/.exec(await tab.page.evaluate('stack'))
  const { sourceMapURL } = scripts.find(script => script.url === url)
  const payload = await (await fetch(sourceMapURL)).json()
  const { originalSource, originalLine, originalColumn } = new SourceMap(payload).findEntry(line - 1, column - 1)
  expect([originalSource, originalLine, originalColumn]).toEqual([expect.stringMatching(/label\.js$/), 4, 17])
  expect(payload.sourcesContent).toEqual([source])
})

describe('errors', () => {
  const MARKUP = '<img src=x onerror="window.isInjected = true">'

  test('the overlay shows the code frame as text, and closes without a reload', async () => {
    const { app, tab } = await openApp(RENDER_LABEL)
    app.writeFiles({ 'label.js': `export const label = = '${MARKUP}'` })
    await tab.expectOverlay(`label.js:1:21:\n      1 │ export const label = = '${MARKUP}'`)
    expect(await tab.page.locator('img').count()).toBe(0)
    app.writeFiles(RENDER_LABEL)
    await tab.expectOverlay(undefined)
    app.writeFiles({ 'label.js': `export { label } from './new.js'` })
    await tab.expectOverlay('Could not resolve "./new.js"')
    app.writeFiles({ 'new.js': `export const label = 'second'` })
    await tab.expectText('second')
    await tab.expectOverlay(undefined)
    expect(tab).toMatchObject({ loadCount: 1, errors: [] })
  })

  test('a page that loads during an error recovers', async () => {
    const { app, tab } = await openApp({ ...RENDER_LABEL, 'label.js': 'export const = 1' })
    await tab.expectOverlay('label.js:1:13')
    app.writeFiles({ 'label.js': RENDER_LABEL['label.js'] })
    await tab.expectText('first')
    app.writeFiles({ 'label.js': 'export const = 2' })
    await tab.expectOverlay('const = 2')
    await tab.page.reload()
    await tab.expectOverlay('const = 2')
    app.writeFiles({ 'label.js': RENDER_LABEL['label.js'] })
    await tab.expectText('first')
    await tab.expectOverlay(undefined)
  })

  test('an update that throws does not block the next one', async () => {
    const { app, tab } = await openApp(RENDER_LABEL)
    app.writeFiles({ 'label.js': `export const label = missing` })
    await waitUntil(() => expect(tab.errors.join()).toContain('missing is not defined'))
    app.writeFiles({ 'label.js': `export const label = 'second'` })
    await tab.expectText('second')
  })
})

describe('restarts', () => {
  test('the client reconnects to a new server', async () => {
    const { app, server, tab, editFile } = await openApp(RENDER_LABEL)
    await server.context.dispose()
    editFile('label.js', 'first', 'second')
    await serveApp(app, { port: server.port })
    await tab.expectText('second')
    editFile('label.js', 'second', 'third')
    await tab.expectText('third')
  })

  test('changes to the page and to .env files take effect', async () => {
    const { app, tab, editFile } = await openApp({
      'main.js': 'root.textContent = import.meta.env.VITE_LABEL ?? "none"',
    })
    await tab.expectText('none')
    app.writeFiles({ '.env': 'VITE_LABEL=first' })
    await tab.expectText('first')
    app.writeFiles({ '.env.development': 'VITE_LABEL=second' })
    await tab.expectText('second')
    editFile('index.html', '<title>App', '<title>Edited')
    await tab.expectValue('document.title', 'Edited')
  })

  test('rbundle dev follows its config file, and survives errors in it', async () => {
    const createConfig = label => `export default { define: { LABEL: ${label} } }`
    const app = createApp({ 'main.js': 'root.textContent = LABEL', 'rbundle.config.mjs': createConfig(`'"first"'`) })
    await withServer(app, [require.resolve('../../lib/cli/main.js'), 'dev', '--port=0'], async url => {
      const tab = await openPage(url)
      await tab.expectText('first')
      app.writeFiles({ 'rbundle.config.mjs': createConfig('= 1') })
      await tab.expectOverlay('rbundle.config.mjs')
      app.writeFiles({ 'rbundle.config.mjs': createConfig('1') })
      await tab.expectOverlay('to be a string')
      app.writeFiles({ 'rbundle.config.mjs': createConfig(`'"second"'`) })
      await tab.expectText('second')
      await tab.expectOverlay(undefined)
    })
  })
})
