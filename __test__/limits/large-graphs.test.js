// Module graphs with thousands of files, which must not overflow the stack or exhaust the address space.
'use strict'

const { execFileSync } = require('node:child_process')
const { PACKAGE_DIRECTORY, createList, createProject } = require('../support/index.js')
const { buildInChildProcess, testOnLinux } = require('../support/child.js')

/** Returns the files m0.js, m1.js and so on, with the contents `createSource(index)`. */
const generateModules = (count, createSource) =>
  Object.fromEntries(createList(count, index => [`m${index}.js`, createSource(index)]))

test('a chain of 20,000 modules', () => {
  const project = createProject({
    'main.js': 'import { n } from "./m0.js"; console.log(n)',
    ...generateModules(20_000, index => `import { n as next } from "./m${index + 1}.js"; export const n = next + 1`),
    'm20000.js': 'export const n = 0',
  })
  expect(buildInChildProcess(project, { outfile: 'out.js' })).toBe('')
  expect(project.runFile('out.js')).toBe('20000\n')
})

test('a chain of 5,000 stylesheets that each import the next twice', () => {
  const createEntry = index => [
    `s${index}.css`,
    `@import "s${index + 1}.css"; @import "s${index + 1}.css"; .s${index} { top: 0 }`,
  ]
  const project = createProject({ ...Object.fromEntries(createList(5000, createEntry)), 's5000.css': '' })
  expect(buildInChildProcess(project, { outfile: 'out.css' })).toBe('')
  expect(project.readFile('out.css').match(/\.s\d+/g)).toEqual(
    Array.from({ length: 5000 }, (_, index) => `.s${4999 - index}`),
  )
})

test.each([
  [
    'a ring of 1,000 export *',
    {
      'a.js': "import * as all from './m0'; console.log(Object.keys(all).length)",
      ...generateModules(1000, index => `export * from './m${(index + 1) % 1000}'; export const v${index} = 1`),
    },
    '1000',
  ],
  [
    'a chain of 5,000 re-exports',
    {
      'a.js': "import { v } from './m0'; console.log(v)",
      ...generateModules(5000, index => (index < 4999 ? `export { v } from './m${index + 1}'` : 'export let v = 7')),
    },
    '7',
  ],
  [
    '3,000 modules with one name',
    generateModules(3000, index =>
      index < 2999
        ? `import { n as next } from './m${index + 1}'; export let n = next + 1; ${index ? '' : 'console.log(n)'}`
        : 'export let n = 1',
    ),
    '3000',
  ],
])('%s links', (_, files, expected) => {
  const project = createProject(files)
  expect(buildInChildProcess(project, { outfile: 'out.cjs', sourcemap: true })).toBe('')
  expect(project.runFile('out.cjs').trim()).toBe(expected)
})

testOnLinux('200 modules build in 4 GiB of address space', () => {
  const imports = Array.from({ length: 200 }, (_, index) => `import './m${index}.js'`).join('\n')
  const project = createProject({ 'entry.js': imports, ...generateModules(200, index => `console.log(${index})`) })
  const script = `require(${JSON.stringify(PACKAGE_DIRECTORY)}).build(${JSON.stringify(project.createOptions({ outfile: 'out.cjs' }))})`
  execFileSync('sh', ['-c', 'ulimit -v 4194304; exec "$0" -e "$1"', process.execPath, script], {
    env: { ...process.env, RAYON_NUM_THREADS: '8' },
  })
  expect(project.runFile('out.cjs').trim().split('\n')).toHaveLength(200)
})
