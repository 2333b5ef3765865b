// The React app that the dev servers run: a tree of TSX components, one in each file.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { writeFiles } = require('../support.js')

const CHILD_COUNT = 4
const DIRECTORY_SIZE = 100

/** @param {number} index */
const getComponentPath = index => `group${Math.floor(index / DIRECTORY_SIZE)}/Card${index}.tsx`

/** @type {(index: number, componentCount: number, label: string) => string} */
function generateComponent(index, componentCount, label) {
  const children = Array.from({ length: CHILD_COUNT }, (_, offset) => index * CHILD_COUNT + offset + 1).filter(
    child => child < componentCount,
  )
  return `import { useState } from 'react'
${children.map(child => `import { Card${child} } from '../${getComponentPath(child)}'`).join('\n')}

export function Card${index}({ depth }: { depth: number }) {
  const [isOpen, setOpen] = useState<boolean>(true)
  return (
    <section className={\`card depth-\${depth}\`}>
      <button id="card${index}" onClick={() => setOpen(!isOpen)}>${label}</button>
      {isOpen && <div>${children.map(child => `<Card${child} depth={depth + 1} />`).join('')}</div>}
    </section>
  )
}
`
}

/**
 * Replaces `directory`, whose parent holds node_modules, with the app.
 * @param {string} directory
 * @param {number} componentCount
 */
function createApp(directory, componentCount) {
  /** @type {(index: number, label: string) => [string, string]} */
  const generateFile = (index, label) => [
    `src/${getComponentPath(index)}`,
    generateComponent(index, componentCount, label),
  ]
  fs.rmSync(directory, { recursive: true, force: true })
  writeFiles(directory, [
    ...Array.from({ length: componentCount }, (_, index) => generateFile(index, `card ${index}`)),
    ['package.json', '{ "name": "app", "private": true, "type": "module" }'],
    ['tsconfig.json', '{ "compilerOptions": { "jsx": "react-jsx" } }'],
    ['index.html', '<!doctype html>\n<div id="root"></div>\n<script type="module" src="./src/main.tsx"></script>\n'],
    [
      'src/main.tsx',
      `import { createRoot } from 'react-dom/client'
import { Card0 } from './${getComponentPath(0)}'
createRoot(document.getElementById('root')!).render(<Card0 depth={0} />)
`,
    ],
  ])
  let editCount = 0
  return {
    directory,
    leafIndex: componentCount - 1,
    /**
     * Returns the next label of the component `index`, and the function that saves it.
     * @param {number} index
     */
    prepareEdit(index) {
      const label = `edit ${++editCount}`
      const [name, text] = generateFile(index, label)
      return { label, saveFile: () => fs.writeFileSync(path.join(directory, name), text) }
    },
  }
}

module.exports = { createApp }
