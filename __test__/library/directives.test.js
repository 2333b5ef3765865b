// `"use client"` and `"use server"` stay with the code of their module, or a warning says how to keep them.
'use strict'

const { createProject } = require('../support/index.js')

const FILES = {
  'index.js': `export * from './button.js'; export * from './action.js'; export * from './format.js'`,
  'button.js': `// A comment.\n'use client'\nimport { format } from './format.js'; export const Button = () => format('BUTTON')`,
  'action.js': `"use server"; export const save = async () => 'ACTION'`,
  'format.js': `export const format = text => 'FORMAT' + text`,
}

/** Returns the warnings, and the boundary directive of the output that contains each marker. */
async function buildWithDirectives(files, options) {
  const project = createProject(files)
  const { outputFiles, warnings } = await project.build({ format: 'esm', outdir: 'out', write: false, ...options })
  const directives = {}
  for (const { text } of outputFiles) {
    const directive = /^(?:"use strict";\s*)?"(use client|use server)"/.exec(text)?.[1] ?? 'none'
    for (const marker of text.match(/BUTTON|ACTION|FORMAT/g) ?? []) directives[marker] = directive
  }
  return { directives, warnings }
}

describe.each(['esm', 'cjs'])('the %s format', format => {
  test.each([
    { preserveModules: true },
    { preserveModules: true, minify: true },
    { splitting: true, entryPoints: ['index.js', 'button.js', 'action.js'] },
    { splitting: true, entryPoints: ['index.js', 'button.js', 'action.js'], minChunkSize: 10_000 },
  ])('keeps each directive on only its own module with %j', async options => {
    expect(await buildWithDirectives(FILES, { format, ...options })).toEqual({
      directives: { BUTTON: 'use client', ACTION: 'use server', FORMAT: 'none' },
      warnings: [],
    })
  })
})

test('an importer reaches a module through the barrel that has the directive', async () => {
  const project = createProject({
    'index.js': `import { Button } from './client.js'; export const render = () => Button`,
    'client.js': `'use client'; export * from './button.js'`,
    'button.js': `export const Button = () => {}`,
  })
  await project.build({ preserveModules: true, outdir: 'out' })
  expect(project.readFile('out/index.js')).toContain('import { Button } from "./client.js"')
  expect(project.readFile('out/client.js')).toMatch(/^"use client"/)
})

test('the helpers that a server calls are not in a client chunk', async () => {
  const project = createProject({
    'index.js': `export * from './button.js'; export const load = async () => {}`,
    'button.js': `'use client'; export const Button = async () => {}`,
  })
  const options = { entryPoints: ['index.js', 'button.js'], splitting: true, format: 'esm', target: 'es2016' }
  const { outputFiles } = await project.build({ ...options, outdir: 'out', write: false })
  const helperFiles = outputFiles.filter(file => file.text.includes('function __async'))
  expect(helperFiles.map(file => file.text.includes('use client'))).toEqual([false])
})

test('a shared module that cannot run when its chunk loads gets a warning', async () => {
  const files = {
    'index.js': `import './setup.js'; export * from './button.js'`,
    'setup.js': `globalThis.theme = 'dark'`,
    'button.js': `'use client'; export const Button = createButton(theme)`,
  }
  const { warnings } = await buildWithDirectives(files, { entryPoints: ['index.js', 'button.js'], splitting: true })
  expect(warnings).toMatchObject([{ id: 'dropped-directive', text: expect.stringContaining('cannot take effect') }])
})

test('a warning at each dropped directive names preserveModules', async () => {
  const { warnings } = await buildWithDirectives(FILES)
  const notes = [{ text: expect.stringContaining('"preserveModules"') }]
  expect(warnings).toMatchObject([
    { id: 'dropped-directive', location: { file: 'action.js', line: 1, length: 12 }, notes },
    { id: 'dropped-directive', location: { file: 'button.js', line: 2, length: 12 }, notes },
  ])
})

test.each([
  ['the entry point has the same directive', { 'index.js': `'use client'; export * from './button.js'` }, {}],
  ['the banner has it', { 'index.js': `export * from './button.js'` }, { banner: { js: '"use client";' } }],
  ['the module is unused', { 'index.js': `import { Button } from './button.js'` }, {}],
  [
    'the module is a dependency',
    { 'index.js': `export * from 'ui'`, 'node_modules/ui/index.js': `'use client'; export const Button = () => {}` },
    {},
  ],
  [
    'the entry point is a page',
    {
      'index.html': `<script type="module" src="./main.js"></script>`,
      'main.js': `import * as all from './index.js'; f(all)`,
    },
    { entryPoints: ['index.html'] },
  ],
])('there is no warning if %s', async (_title, files, options) => {
  expect((await buildWithDirectives({ ...FILES, ...files }, options)).warnings).toEqual([])
})
