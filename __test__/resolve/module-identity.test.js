// A file that is imported in several ways is one module, whichever import is resolved first.
'use strict'

const { setTimeout: sleep } = require('node:timers/promises')
const { buildAndRun, createProject, rbundle } = require('../support/index.js')

describe('a JSON file', () => {
  const files = {
    'main.mjs': `import * as namespace from './data.json' with { type: 'json' }
      import required from './required.cjs'
      const dynamic = await import('./data.json', { with: { type: 'json' } })
      console.log(namespace.default === required, dynamic.default === required, Object.keys(namespace), required)`,
    'required.cjs': 'module.exports = require("./data.json")',
  }

  test.each([
    ['{ "a": 1 }', {}],
    ['{ "a": 1 }', { minify: true, sourcemap: true }],
    ['{ "a": 1 }', { splitting: true }],
    ['{ "__esModule": true, "default": 1 }', {}],
    ['null', {}],
  ])('%s has one instance when imported and required, with %j', async (json, options) => {
    const sources = { ...files, 'data.json': json }
    expect(await buildAndRun(sources, { format: 'esm', ...options })).toBe(createProject(sources).runFile('main.mjs'))
  })

  test('has two instances if a plugin loads different contents for the attribute', async () => {
    const setup = build =>
      build.onLoad({ filter: /data/ }, args => ({ contents: JSON.stringify([args.with]), loader: 'json' }))
    const main = `import a from './data.json' with { type: 'json' }; console.log(a, require('./data.json'))`
    const output = await buildAndRun({ 'main.js': main, 'data.json': '' }, { plugins: [{ name: 'data', setup }] })
    expect(output).toBe("[ { type: 'json' } ] [ {} ]\n")
  })

  test('is rebuilt as in a fresh build when the require is removed and restored', async () => {
    const project = createProject({ ...files, 'data.json': '{ "a": 1 }' })
    const options = { format: 'esm', write: false }
    const context = await rbundle.context(project.createOptions(options))
    for (const change of [{}, {}, { 'required.cjs': 'module.exports = 0' }, files, { 'data.json': '[2]' }]) {
      project.writeFiles(change)
      expect((await context.rebuild()).outputFiles[0].text).toBe(await project.buildToString(options))
    }
    await context.dispose()
  })
})

describe('a file in a "type": "module" package that both a plugin and the resolver return', () => {
  /** Delays `lateFile`, so that its import of shared.js is resolved last. */
  async function buildWithDelay(sharedSource, lateFile) {
    const project = createProject({
      'main.js': 'import "./by-plugin.js"; import "./by-resolver.js"',
      'package.json': '{ "type": "module" }',
      'by-plugin.js': 'import "alias"',
      'by-resolver.js': 'import "./shared.js"',
      'shared.js': sharedSource,
      'script.cjs': 'console.log("script")',
      'module.js': 'console.log("module")',
    })
    const sharedLoaded = Promise.withResolvers()
    const setup = build => {
      build.onResolve({ filter: /^alias$/ }, () => ({ path: project.resolvePath('shared.js') }))
      build.onLoad({ filter: /shared/ }, () => sharedLoaded.resolve())
      build.onLoad({ filter: new RegExp(lateFile) }, () => sharedLoaded.promise.then(() => sleep(1)))
    }
    await project.build({ outfile: 'out.mjs', format: 'esm', plugins: [{ name: 'alias', setup }] })
    return { text: project.readFile('out.mjs'), stdout: project.runFile('out.mjs') }
  }

  test.each([
    ['this === undefined ? import("./module.js") : import("./script.cjs")'],
    ['if (this) require("./missing.js"); else import("./module.js")'],
    ['console.log(this === undefined ? "module" : "script")'],
  ])('is an ES module in either order: %s', async sharedSource => {
    const result = await buildWithDelay(sharedSource, 'by-resolver')
    expect(result.stdout).toBe('module\n')
    expect(await buildWithDelay(sharedSource, 'by-plugin')).toEqual(result)
  })
})
