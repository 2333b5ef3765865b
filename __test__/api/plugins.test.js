// Plugin callbacks: order, arguments, results and failures.
'use strict'

const { SourceMap } = require('node:module')
const { buildAndRun, getErrors, createProject, rbundle } = require('../support/index.js')
const { sleep } = require('../support/waiting.js')

const createPlugins = (...setups) => setups.map((setup, index) => ({ name: `p${index}`, setup }))

test('a virtual module is resolved and loaded, and pluginData is forwarded', async () => {
  const [first, second] = [{}, {}]
  const callbackArgs = []
  const stdout = await buildAndRun(
    { 'main.js': 'import n from "virtual" with { kind: "x" }; console.log(n)', 'n.js': 'export default 7' },
    {
      plugins: createPlugins(build => {
        build.onResolve({ filter: /^VIRTUAL$/i }, () => ({
          path: 'v',
          namespace: 'mine',
          suffix: '?q',
          pluginData: first,
        }))
        build.onLoad({ filter: /(?<!x)v/, namespace: 'mine' }, async args => {
          callbackArgs.push(args)
          return { contents: Buffer.from('export { default } from "./n"'), resolveDir: '.', pluginData: second }
        })
        build.onResolve({ filter: /.*/, namespace: 'mine' }, args => void callbackArgs.push(args))
      }),
    },
  )
  expect(stdout).toBe('7\n')
  expect(callbackArgs).toMatchObject([
    { path: 'v', namespace: 'mine', suffix: '?q', with: { kind: 'x' } },
    { path: './n', importer: 'v', kind: 'import-statement' },
  ])
  expect(callbackArgs[0].pluginData).toBe(first)
  expect(callbackArgs[1].pluginData).toBe(second)
})

test('callbacks run in order until one returns a result', async () => {
  const calls = []
  const createLoader = result => build => build.onLoad({ filter: /main/ }, () => (calls.push(result), result))
  const text = await createProject({ 'main.js': '' }).buildToString({
    bundle: false,
    plugins: createPlugins(
      createLoader(null),
      createLoader({}),
      createLoader({ contents: 'first()' }),
      createLoader({ contents: 'second()' }),
    ),
  })
  expect(text).toBe('first();\n')
  expect(calls).toHaveLength(3)
})

test('setup may be asynchronous and may change the options', async () => {
  const setup = async build => {
    await sleep(1)
    build.initialOptions.define = { N: '5' }
    expect(build.esbuild).toBe(rbundle)
  }
  expect(await buildAndRun({ 'main.js': 'console.log(N)' }, { plugins: createPlugins(setup) })).toBe('5\n')
})

test('onStart completes before resolution starts, and onEnd and onDispose run after the build', async () => {
  const events = []
  const disposed = Promise.withResolvers()
  await createProject({ 'main.js': '' }).build({
    write: false,
    plugins: createPlugins(build => {
      build.onDispose(disposed.resolve)
      build.onEnd(result => void events.push(`end ${result.outputFiles.length}`))
      build.onResolve({ filter: /./ }, () => void events.push('resolve'))
      build.onStart(() => sleep(20).then(() => void events.push('start')))
    }),
  })
  await disposed.promise
  expect(events).toEqual(['start', 'resolve', 'end 1'])
})

test('build.resolve calls other plugins and then the built-in resolver', async () => {
  const project = createProject({ 'main.js': 'import "a"', 'real.js': 'real()' })
  let savedResolve
  const text = await project.buildToString({
    plugins: createPlugins(
      build => {
        savedResolve = build.resolve
        build.onResolve({ filter: /^a$/ }, args => build.resolve('b', { kind: args.kind, pluginData: './real' }))
      },
      build =>
        build.onResolve({ filter: /^b$/ }, args =>
          build.resolve(args.pluginData, { kind: args.kind, resolveDir: project.directory }),
        ),
    ),
  })
  expect(text).toContain('real()')
  await expect(savedResolve('a', { kind: 'entry-point' })).rejects.toThrow('inactive build')
})

describe('onTransform', () => {
  /** Returns a plugin setup that prepends `line`, with a source map for the shifted lines. */
  const prependLine = line => build =>
    build.onTransform({ filter: /\.ts$/ }, ({ contents, path }) => ({
      contents: `${line}\n${contents}`,
      map: {
        version: 3,
        sources: [path],
        names: [],
        mappings: `;AAAA${';AACA'.repeat(contents.split('\n').length - 1)}`,
      },
    }))

  test('every matching callback transforms the module in order, and the source maps are composed', async () => {
    const project = createProject({ 'main.ts': 'one()\ntwo()' })
    const {
      outputFiles: [map, code],
    } = await project.build({
      outdir: 'out',
      write: false,
      sourcemap: true,
      bundle: false,
      plugins: createPlugins(prependLine('a()'), prependLine('b()')),
    })
    expect(code.text).toMatch(/^b\(\);\na\(\);\none\(\);\ntwo\(\);\n/)
    expect(new SourceMap(JSON.parse(map.text)).findEntry(3, 0)).toMatchObject({
      originalSource: '../main.ts',
      originalLine: 1,
    })
  })

  test('runs after onLoad, and may change the loader', async () => {
    const stdout = await buildAndRun(
      { 'main.js': 'import n from "./n.txt"; console.log(n)', 'n.txt': '' },
      {
        plugins: createPlugins(
          build =>
            build.onTransform({ filter: /txt/ }, args => ({
              contents: `["${args.contents}", "${args.loader}"]`,
              loader: 'json',
            })),
          build => build.onLoad({ filter: /txt/ }, () => ({ contents: 'loaded', loader: 'text' })),
        ),
      },
    )
    expect(stdout).toBe("[ 'loaded', 'text' ]\n")
  })
})

describe('failures', () => {
  const getPluginErrors = setup =>
    getErrors(createProject({ 'main.js': '' }).build({ write: false, plugins: createPlugins(setup) }))
  const registerCallback = (build, kind, callback) =>
    /Start|End/.test(kind) ? build[kind](callback) : build[kind]({ filter: /./ }, callback)

  test.each(['onStart', 'onResolve', 'onLoad', 'onTransform', 'onEnd'])('%s may throw or reject', async kind => {
    const thrown = new Error('broken')
    for (const callback of [
      () => {
        throw thrown
      },
      () => Promise.reject(thrown),
    ]) {
      const errors = await getPluginErrors(build => registerCallback(build, kind, callback))
      expect(errors).toMatchObject([
        { text: 'broken', pluginName: 'p0', location: { lineText: expect.stringContaining("'broken'") } },
      ])
      expect(errors[0].detail).toBe(thrown)
    }
  })

  test.each([[undefined], [null], ['text'], [Symbol('s')], [Object.create(null)], [new Error('\ud800')]])(
    'a thrown value of any type becomes an error: %#',
    async thrown => {
      const errors = await getPluginErrors(build =>
        build.onLoad({ filter: /./ }, () => {
          throw thrown
        }),
      )
      expect(errors).toMatchObject([{ pluginName: 'p0' }])
      expect(errors[0].detail).toBe(thrown)
    },
  )

  test.each([
    ['text', 'Expected onLoad() callback in plugin "p0" to return an object'],
    [{ code: '' }, 'Invalid option from onLoad() callback in plugin "p0": "code"'],
    [{ contents: 1 }, '"contents" must be a string or a Uint8Array'],
    [{ contents: '', loader: 'vue' }, 'Invalid loader value: "vue"'],
    [{ errors: ['text'] }, 'Expected an object in element 0 of "errors"'],
    [{ errors: [{ text: 'mine', location: { line: -1, column: 1.5 } }] }, 'mine'],
  ])('the result %j is an error', async (result, text) => {
    expect(await getPluginErrors(build => build.onLoad({ filter: /./ }, () => result))).toMatchObject([
      { text, pluginName: 'p0' },
    ])
  })

  test('an exception in setup names its plugin, and earlier plugins are disposed of', async () => {
    const disposed = Promise.withResolvers()
    const build = rbundle.build({
      logLevel: 'silent',
      plugins: createPlugins(
        b => b.onDispose(disposed.resolve),
        b => b.onLoad({}, () => {}),
      ),
    })
    expect(await getErrors(build)).toMatchObject([{ pluginName: 'p1', text: 'onLoad() call is missing a filter' }])
    await disposed.promise
  })

  test('buildSync rejects plugins', () => {
    expect(() => rbundle.buildSync({ logLevel: 'silent', plugins: createPlugins(() => {}) })).toThrow(
      'Cannot use plugins in synchronous',
    )
  })
})
