// React Fast Refresh, in Chromium.
'use strict'

const { openApp } = require('./support.js')

const MAIN = {
  'main.jsx': `import { createRoot } from 'react-dom/client'
    import App from './App'
    createRoot(root).render(<App />)`,
}

/** The body of a component that counts its clicks. `LABEL` is replaced by edits. */
const COUNTER = `{ const [count, setCount] = useState(0); return <button onClick={() => setCount(count + 1)}>LABEL {count};</button> }`

const clickAll = tab => tab.page.evaluate(`document.querySelectorAll('button').forEach(button => button.click())`)

/** Each module exports a counter as its default. */
const COMPONENT_FORMS = {
  declaration: `export default function Counter() ${COUNTER}`,
  hoisted: `export default Counter; function Counter() ${COUNTER}`,
  arrow: `const Counter: React.FC = (() => ${COUNTER}) satisfies unknown; export { Counter as default }`,
  anonymous: `export default function () ${COUNTER}`,
  anonymousArrow: `export default () => ${COUNTER}`,
  memo: `const Counter = React.memo(React.forwardRef((props, ref) => ${COUNTER})); export default Counter`,
  rendered: `import { wrap } from './wrappers'; export default wrap(React.memo(() => ${COUNTER}))`,
  called: `import { inline } from './wrappers'; const Counter = inline(() => ${COUNTER}); export default Counter`,
  inner: `function Inner() ${COUNTER}; export default function Outer() { return <Inner /> }`,
  mixedExports: `export const limit = 1; export default function Counter() ${COUNTER}`,
}

test('state survives an edit and resets when the hooks change, in every form of component', async () => {
  const names = Object.keys(COMPONENT_FORMS)
  const createFiles = edit =>
    Object.fromEntries(
      names.map(name => [
        `${name}.tsx`,
        `import React, { useState } from 'react'\n${edit(COMPONENT_FORMS[name], name)}`,
      ]),
    )
  const { app, tab } = await openApp({
    ...MAIN,
    'App.jsx': `${names.map(name => `import C${name} from './${name}'`).join('\n')}
      export default function App() { return <>${names.map(name => `<C${name} />`).join('')}</> }`,
    'wrappers.jsx': `export const wrap = Inner => function Wrapper() { return <Inner /> }
      export const inline = render => function Inline() { return render() }`,
    ...createFiles((text, name) => text.replace('LABEL', name)),
  })
  const expectCounts = (suffix, count) => tab.expectText(names.map(name => `${name}${suffix} ${count};`).join(''))
  await expectCounts('', 0)
  await clickAll(tab)
  await expectCounts('', 1)
  app.writeFiles(createFiles((text, name) => text.replace('LABEL', `${name}2`)))
  await expectCounts('2', 1)
  app.writeFiles(
    createFiles((text, name) => text.replace('LABEL', `${name}3`).replace('return <b', 'React.useRef(); $&')),
  )
  await expectCounts('3', 0)
  expect(tab).toMatchObject({ loadCount: 1, errors: [] })
})

test('the signature covers custom hooks, patterns and initial state', async () => {
  const { tab, editFile } = await openApp({
    ...MAIN,
    'App.jsx': `import { useState } from 'react'
      import * as hooks from './hooks'
      export default function App() {
        const [count, increment] = hooks.useCounter()
        const [a] = useState('a')
        return <button onClick={increment}>{a} {count}</button>
      }`,
    'hooks.ts': `import { useRef, useState } from 'react'
      export const useCounter = () => useStep(1)
      function useStep(step: number) {
        const [count, setCount] = useState(0)
        return [count + 'x', () => setCount(count + step)]
      }`,
  })
  async function expectAfterClick(text) {
    await clickAll(tab)
    await tab.expectText(text)
  }
  await tab.expectText('a 0x')
  await expectAfterClick('a 1x')
  editFile('hooks.ts', `'x'`, `'y'`)
  await tab.expectText('a 1y')
  editFile('hooks.ts', 'const [count', 'useRef(); const [count')
  await tab.expectText('a 0y')
  await expectAfterClick('a 1y')
  editFile('App.jsx', `useState('a')`, `useState('b')`)
  await tab.expectText('b 0y')
  await expectAfterClick('b 1y')
  editFile('App.jsx', '[a]', '[a, setA]')
  await tab.expectText('b 0y')
  await expectAfterClick('b 1y')
  editFile('App.jsx', 'export', '// @refresh reset\nexport')
  await tab.expectText('b 0y')
  expect(tab).toMatchObject({ loadCount: 1, errors: [] })
})

test('a module is a boundary only while all its exports are components', async () => {
  const { tab, editFile } = await openApp({
    ...MAIN,
    'App.jsx': `import * as parts from './parts'
      import { Format } from './format'
      window.runCount = (window.runCount ?? 0) + 1
      const text = Format(parts.suffix ?? '')
      export default function App() { return <><parts.Label /><parts.Legacy />{text}</> }`,
    'parts.jsx': `import { Component } from 'react'
      export const Label = () => <>a</>
      export class Legacy extends Component { render() { return 'k' } }`,
    'format.js': 'export function Format(text) { return `(${text})` }',
  })
  const expectState = (text, runCount) => tab.expectValue('[root.textContent, runCount]', [text, runCount])
  await expectState('ak()', 1)
  editFile('parts.jsx', '>a<', '>b<')
  await expectState('bk()', 1)
  editFile('parts.jsx', `'k'`, `'l'`)
  await expectState('bl()', 1)
  editFile('parts.jsx', 'export const', `export const suffix = 'x'\nexport const`)
  await expectState('bl(x)', 2)
  editFile('parts.jsx', `'x'`, `'y'`)
  await expectState('bl(y)', 3)
  editFile('format.js', '(${text})', '[${text}]')
  await expectState('bl[y]', 4)
  editFile('parts.jsx', `export const suffix = 'y'`, '')
  await expectState('bl[]', 5)
  editFile(
    'parts.jsx',
    'export const Label = () => <>b</>',
    'const Renamed = () => <>c</>; export { Renamed as Label }',
  )
  await expectState('cl[]', 6)
  expect(tab).toMatchObject({ loadCount: 1, errors: [] })
})

test('a tree recovers from an error in a render or in a module', async () => {
  const { tab, editFile } = await openApp({ ...MAIN, 'App.jsx': 'export default function App() { return <>{1}</> }' })
  await tab.expectText('1')
  editFile('App.jsx', '{1}', '{missing}')
  await tab.expectText('')
  editFile('App.jsx', '{missing}', '{2}')
  await tab.expectText('2')
  editFile('App.jsx', 'export', 'window.hasThrown = true; throw 0; export')
  await tab.expectValue('window.hasThrown', true)
  editFile(
    'App.jsx',
    'throw 0; export default function App() { return <>{2}',
    'export default function App() { return <>{3}',
  )
  await tab.expectText('3')
  expect(tab.loadCount).toBe(1)
})

test('the instrumentation changes no behavior without React, in CommonJS or in a worker', async () => {
  const { tab, editFile } = await openApp(
    {
      'main.js': `import { View } from './view.jsx'
        import { names } from './shared.js'
        import legacy from './legacy.js'
        root.textContent = View()
        window.results = [names, legacy]
        new Worker(new URL('./worker.js', import.meta.url), { type: 'module' }).onmessage = event => results.push(event.data)`,
      'view.jsx': `const h = (tag, props, text) => text; export function View() { return <b>first</b> }`,
      'legacy.js': `function Legacy() { 'use strict'; useOne(); function useOne() { useTwo() } return this }
        const useTwo = () => {}
        module.exports = Legacy() === undefined`,
      'shared.js': `const useValue = () => 1, call = callback => callback()
        export const Named = () => useValue()
        export const Result = call(() => useValue())
        const object = { key: () => useValue() }
        export const names = [Named.name, object.key.name, Result]`,
      'worker.js': `import { Result } from './shared.js'; postMessage(Result)`,
    },
    {},
    { jsx: 'transform', jsxFactory: 'h' },
  )
  await tab.expectValue('results', [['Named', 'key', 1], true, 1])
  editFile('view.jsx', 'first', 'second')
  await tab.expectText('second')
  expect(tab.errors).toEqual([])
})
