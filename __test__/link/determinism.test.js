// The output is the same bytes in any project directory and with any number of threads.
'use strict'

const { createList, createProject, createRandom } = require('../support/index.js')
const { buildInChildProcess } = require('../support/child.js')

test('output with splitting is independent of the directory and the thread count', () => {
  const files = { 'index.js': `${createList(200, index => `import('./m${index}.js')\n`).join('')}export default 1` }
  for (let index = 0; index < 200; index++) {
    files[`m${index}.js`] = `import { f } from './shared${index % 3}'; export let v = f(${index})`
  }
  for (const index of [0, 1, 2])
    files[`shared${index}.js`] = `console.log(${index}); export const f = n => n + ${index}`
  const outputs = ['1', '7'].map(threadCount => {
    const project = createProject(files)
    const options = { outdir: 'out', splitting: true, format: 'esm', sourcemap: true }
    expect(buildInChildProcess(project, options, { env: { RAYON_NUM_THREADS: threadCount } })).toBe('')
    return project.listFiles('out').map(name => [name, project.readFile(`out/${name}`)])
  })
  expect(outputs[0].length).toBeGreaterThan(400)
  expect(outputs[1]).toEqual(outputs[0])
})

test('output with CSS modules is independent of the directory and the thread count', () => {
  const { nextInt, pick } = createRandom(11)
  const generateImport = () =>
    pick([
      `import "./m${nextInt(150)}.js"`,
      `require("./d${nextInt(9)}.json")`,
      `import "./d${nextInt(9)}.json"`,
      `import "./s${nextInt(9)}/a.module.css"`,
    ])
  const files = {}
  for (let index = 0; index < 150; index++) {
    files[`m${index}.js`] =
      `import "./m${(index + 1) % 150}.js"\n${[generateImport(), generateImport(), generateImport()].join('\n')}\nexport let x = f(${index}); f(x)`
    files[`d${index % 9}.json`] = `[${index}]`
    files[`s${index % 9}/a.module.css`] = `.a { top: ${index}px }`
  }
  const results = ['1', '2', '8', '8'].map(threadCount => {
    const project = createProject(files)
    const env = { RAYON_NUM_THREADS: threadCount }
    expect(buildInChildProcess(project, { outdir: 'out', sourcemap: true }, { env })).toBe('')
    return project.listFiles('out').map(name => [name, project.readFile(`out/${name}`)])
  })
  expect(results[0]).toHaveLength(4)
  for (const result of results) expect(result).toEqual(results[0])
})
