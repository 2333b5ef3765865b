// `rebuild`, `cancel` and `dispose` of a build context.
'use strict'

const fs = require('node:fs')
const { getErrors, createProject, rbundle } = require('../support/index.js')
const { sleep } = require('../support/waiting.js')

afterEach(() => rbundle.stop())

const createContext = (project, options, setup = () => {}) =>
  rbundle.context(project.createOptions({ outdir: 'out', plugins: [{ name: 'test', setup }], ...options }))

describe('rebuild', () => {
  test('reads edited files, and recovers from an error', async () => {
    const project = createProject({ 'main.js': 'console.log(1)' })
    const context = await createContext(project)
    await context.rebuild()
    project.writeFiles({ 'main.js': 'console.log(' })
    await getErrors(context.rebuild())
    expect(project.runFile('out/main.js')).toBe('1\n')
    project.writeFiles({ 'main.js': 'console.log(2)' })
    await context.rebuild()
    expect(project.runFile('out/main.js')).toBe('2\n')
  })

  test('concurrent calls share one result, unless a file changed after it was read', async () => {
    const project = createProject({ 'main.js': 'import "./slow.js"; one()', 'slow.js': '' })
    const [loadStarted, loadReleased] = [Promise.withResolvers(), Promise.withResolvers()]
    const context = await createContext(project, { write: false }, build =>
      build.onLoad({ filter: /slow/ }, () => (loadStarted.resolve(), loadReleased.promise)),
    )
    const first = context.rebuild()
    await loadStarted.promise
    project.writeFiles({ 'main.js': 'two()' })
    const [second, third] = [context.rebuild(), context.rebuild()]
    loadReleased.resolve()
    expect((await first).outputFiles[0].text).toContain('one()')
    expect((await second).outputFiles[0].text).toContain('two()')
    expect(await third).toBe(await second)
  })

  test('skips unchanged outputs, rewrites modified ones, and removes obsolete ones that it wrote', async () => {
    const project = createProject({ 'a.js': 'a()', 'b.js': 'b()', 'c.js': 'c()', 'd.js': 'd()' })
    const context = await createContext(project, { entryPoints: ['*.js'] })
    await context.rebuild()
    const { ino } = fs.statSync(project.resolvePath('out/a.js'))
    project.writeFiles({ 'out/b.js': 'damaged', 'out/d.js': 'edited by hand' })
    fs.rmSync(project.resolvePath('c.js'))
    fs.rmSync(project.resolvePath('d.js'))
    await context.rebuild()
    expect(fs.statSync(project.resolvePath('out/a.js')).ino).toBe(ino)
    expect(project.readFile('out/b.js')).toContain('b()')
    expect(project.listFiles('out')).toEqual(['a.js', 'b.js', 'd.js'])
  })
})

test('cancel stops an infinite build, and the next build succeeds', async () => {
  let isInfinite = true
  const loadStarted = Promise.withResolvers()
  const context = await createContext(createProject({ 'main.js': '' }), { write: false }, build => {
    build.onResolve({ filter: /./ }, ({ path }) => ({ path, namespace: 'endless' }))
    build.onLoad(
      { filter: /./ },
      ({ path }) => (loadStarted.resolve(), { contents: isInfinite ? `import "${path}."` : '' }),
    )
  })
  const errorsPromise = getErrors(context.rebuild())
  await loadStarted.promise
  await context.cancel()
  expect(await errorsPromise).toMatchObject([{ text: 'The build was canceled' }])
  isInfinite = false
  expect((await context.rebuild()).outputFiles).toHaveLength(1)
})

test('dispose waits for the running build, and later calls are rejected', async () => {
  const project = createProject({ 'main.js': 'f()' })
  const context = await createContext(project, {}, build => build.onStart(() => sleep(20)))
  const buildPromise = context.rebuild()
  await Promise.all([context.dispose(), context.dispose()])
  expect(project.listFiles('out')).toEqual(['main.js'])
  await buildPromise
  for (const method of ['rebuild', 'watch', 'serve'])
    await expect(context[method]()).rejects.toThrow(`Cannot ${method}`)
})
