// Property: after any sequence of edits, a running page equals a freshly loaded one.
'use strict'

const fs = require('node:fs')
const { createList, createRandom } = require('../support/index.js')
const { waitUntil } = require('../support/waiting.js')
const { openApp, openPage } = require('./support.js')

const SEED_COUNT = Number(process.env.DEV_SEEDS ?? 2)
const EDIT_COUNT = 30
const COMPARISON_INTERVAL = 10
const MODULE_COUNT = 6

/** The text, the classes' effect and the cascade of every element. */
const SNAPSHOT = `[...document.querySelectorAll('#root, #root *')].map(element =>
  [element.tagName, element.textContent, getComputedStyle(element).order, getComputedStyle(element).zIndex].join())`

/** Each module imports only modules with higher indices, so that rendering ends. */
function createGenerators({ nextBoolean, nextInt, pick }) {
  const pickLater = index => createList(MODULE_COUNT, later => later).filter(later => later > index && nextBoolean(0.4))
  const pickIndex = () => nextInt(MODULE_COUNT)

  function generateComponent(index) {
    const children = pickLater(index).map(child => ({ child, isLazy: nextBoolean(0.2) }))
    const importChild = ({ child, isLazy }) =>
      isLazy
        ? `const View${child} = lazy(() => import('./View${child}.jsx'))`
        : `import View${child} from './View${child}.jsx'`
    const hooks = ['', 'useRef()', `useHook()`, `const [state] = useState(${nextInt(100)})`]
    const hookCalls = [...new Set([pick(hooks), pick(hooks)])].join('\n')
    const body = `{
      ${hookCalls}
      return <div className={'shared ' + styles.item}>${nextInt(100)} {value} {typeof state === 'number' && state}
        <Suspense>${children.map(({ child }) => `<View${child} />`).join('')}</Suspense></div>
    }`
    return `import { Suspense, lazy, memo, useRef, useState } from 'react'
      import { useHook } from './hook.js'
      import { value } from './value${pickIndex()}.js'
      import styles from './style${index}.module.css'
      ${children.map(importChild).join('\n')}
      ${nextBoolean(0.2) ? `export const constant = ${nextInt(100)}` : ''}
      ${pick([`export default function View() ${body}`, `const View = () => ${body}; export default View`, `export default memo(function View() ${body})`])}`
  }

  function generateValue(index) {
    const later = pickLater(index)
    const terms = [nextInt(100), 'legacy.value', ...later.map(other => `value${other}`)].join(' + ')
    return `import legacy from './legacy.cjs'
      ${later.map(other => `import { value as value${other} } from './value${other}.js'`).join('\n')}
      ${pick([`export const value = ${terms}`, `export let value; value = ${terms}`, `export const value = await (${terms})`])}`
  }

  return Object.fromEntries([
    ...createList(MODULE_COUNT, index => [
      [`View${index}.jsx`, () => generateComponent(index)],
      [`value${index}.js`, () => generateValue(index)],
      [`style${index}.module.css`, () => `.item { order: ${nextInt(100)} }`],
    ]).flat(),
    ['global.css', () => (nextBoolean(0.8) ? `.shared { z-index: ${nextInt(100)} }` : '/* No rules. */')],
    ['legacy.cjs', () => `exports.value = ${nextInt(100)}`],
    [
      'hook.js',
      () =>
        `import { useId, useRef } from 'react'\nexport function useHook() { ${pick(['', 'useRef()', 'useId(); useRef()'])} }`,
    ],
  ])
}

test.each(createList(SEED_COUNT, index => index + 1))('seed %i', async seed => {
  const random = createRandom(seed)
  const generators = createGenerators(random)
  const names = Object.keys(generators)
  const generateFiles = fileNames => Object.fromEntries(fileNames.map(name => [name, generators[name]()]))
  const generateMarker = step => `window.step = ${step}; import.meta.hot.accept()`
  const { app, server, tab } = await openApp({
    'main.jsx': `import { createRoot } from 'react-dom/client'
      import './global.css'
      import './marker.js'
      import App from './App.jsx'
      createRoot(root).render(<App />)`,
    'App.jsx': `import View0 from './View0.jsx'\nimport View1 from './View1.jsx'
      export default function App() { return <><View0 /><View1 /></> }`,
    'marker.js': generateMarker(0),
    ...generateFiles(names),
  })
  await tab.expectValue('root.textContent !== ""', true)
  /** Renames, so that the server cannot read a file between its truncation and its write. */
  function saveFiles(files) {
    for (const [name, text] of Object.entries(files)) {
      app.writeFiles({ 'saving.tmp': text })
      fs.renameSync(app.resolvePath('saving.tmp'), app.resolvePath(name))
    }
  }
  const freshTab = await openPage('about:blank')

  for (let step = 1; step <= EDIT_COUNT; step++) {
    if (random.nextBoolean(0.1)) {
      saveFiles({ 'View0.jsx': 'export default = 1' })
      await tab.expectOverlay('View0.jsx')
      saveFiles(generateFiles(['View0.jsx']))
    }
    saveFiles(generateFiles(createList(1 + random.nextInt(3), () => random.pick(names))))
    saveFiles({ 'marker.js': generateMarker(step) })
    await tab.expectValue('window.step', step)
    if (step % COMPARISON_INTERVAL) continue
    await freshTab.page.goto(server.url)
    // Both pages may still be loading lazy components, so each poll reads both.
    await freshTab.expectValue('root.textContent !== ""', true)
    await waitUntil(async () =>
      expect(await tab.page.evaluate(SNAPSHOT)).toEqual(await freshTab.page.evaluate(SNAPSHOT)),
    )
    await freshTab.page.goto('about:blank')
  }
  expect(freshTab.errors).toEqual([])
  expect(tab).toMatchObject({ loadCount: 1, errors: [] })
})
