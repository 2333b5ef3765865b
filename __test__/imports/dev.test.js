// Glob imports and import queries under the dev server, in Chromium.
'use strict'

const fs = require('node:fs')
const { openApp } = require('../dev/support.js')

test('the page follows the matches of a glob, a raw file and an inlined style sheet', async () => {
  const { app, tab } = await openApp({
    'main.js': `import text from './text.md?raw'
      import style from './style.css?inline'
      import EchoWorker from './worker.js?worker'
      const pages = import.meta.glob('./pages/*.js', { eager: true, import: 'default' })
      root.textContent = [text, /top: (\\d)/.exec(style)?.[1], ...Object.values(pages)].join()
      new EchoWorker().onmessage = event => (window.message = event.data)
      import.meta.hot.accept()`,
    'text.md': 'first',
    'style.css': '@import "./base.css";',
    'base.css': '#root { top: 1px }',
    'worker.js': 'postMessage("started")',
    'pages/a.js': 'export default "a"',
  })
  await tab.expectText('first,1,a')
  await tab.expectValue('[window.message, getComputedStyle(root).top]', ['started', 'auto'])
  app.writeFiles({ 'pages/b.js': 'export default "b"' })
  await tab.expectText('first,1,a,b')
  fs.rmSync(app.resolvePath('pages/a.js'))
  await tab.expectText('first,1,b')
  app.writeFiles({ 'text.md': 'second' })
  await tab.expectText('second,1,b')
  app.writeFiles({ 'base.css': '#root { top: 2px }' })
  await tab.expectText('second,2,b')
  expect(tab.errors).toEqual([])
})
