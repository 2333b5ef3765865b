// Effects on the host process: concurrency, worker threads, exit, and limits on threads, memory and descriptors.
'use strict'

const fs = require('node:fs')
const { createProject } = require('../support/index.js')
const { runInChildProcess, testAsRoot, testOnUnix } = require('../support/child.js')

/** Creates a project whose main.js imports `count` modules, each of which increments `globalThis.total`. */
function createProjectWithModules(count) {
  const names = Array.from({ length: count }, (_, index) => `src/${index % 100}/m${index}.js`)
  return createProject({
    'main.js': `${names.map(name => `import './${name}'\n`).join('')}console.log(globalThis.total)`,
    ...Object.fromEntries(names.map(name => [name, 'globalThis.total = (globalThis.total ?? 0) + 1'])),
  })
}

test('300 concurrent builds complete when their plugins call rbundle', () => {
  const stdout = runInChildProcess(createProjectWithModules(3), async rbundle => {
    const options = { entryPoints: ['main.js'], bundle: true, write: false }
    const createNestingPlugin = depth => ({
      name: 'nesting',
      setup: build =>
        build.onLoad({ filter: /m0\.js$/ }, async () => {
          rbundle.buildSync(options)
          await build.resolve('./main.js', { kind: 'import-statement', resolveDir: '.' })
          if (depth) await rbundle.build({ ...options, plugins: [createNestingPlugin(depth - 1)] })
          return { contents: (await rbundle.transform('nested(1 as 1)', { loader: 'ts' })).code }
        }),
    })
    const results = await Promise.all(
      Array.from({ length: 300 }, () => rbundle.build({ ...options, plugins: [createNestingPlugin(1)] })),
    )
    console.log(results.filter(result => result.outputFiles[0].text.includes('nested(1)')).length)
  })
  expect(stdout).toBe('300')
})

test('a panic in a dependency becomes a located warning, and the next build succeeds', () => {
  // Lightning CSS panics on this sum.
  const project = createProject({
    'bad.css': 'a { color: #ff0000;\n fill: lab(calc(10% + 20) 0 0) }',
    'good.css': 'a { fill: lab(100% 0 0) }',
  })
  const stdout = runInChildProcess(project, async rbundle => {
    for (const build of [rbundle.buildSync, rbundle.build]) {
      for (const entry of ['bad.css', 'good.css']) {
        const { warnings, outputFiles } = await build({
          entryPoints: [entry],
          minify: true,
          target: 'chrome100',
          write: false,
          logLevel: 'silent',
        })
        for (const { text, location } of warnings) console.log(`${location.file}:${location.line}: ${text}`)
        console.log(outputFiles[0].text.trim())
      }
    }
  })
  const expected = [
    'bad.css:2: "lab()" is not available in "chrome100" and cannot be lowered exactly here, so it is kept as written',
    'a{color:red;fill:lab(calc(10% + 20) 0 0)}',
    'a{fill:#fff;fill:lab(100% 0 0)}',
  ]
  expect(stdout.split('\n')).toEqual([...expected, ...expected])
})

test('a module that no filter matches does not wait for JavaScript', () => {
  const stdout = runInChildProcess(createProjectWithModules(50), async rbundle => {
    const plugin = { name: 'idle', setup: build => build.onLoad({ filter: /\.never$/ }, () => {}) }
    const context = await rbundle.context({
      entryPoints: ['main.js'],
      bundle: true,
      outfile: 'out.js',
      plugins: [plugin],
    })
    context.rebuild()
    while (!require('node:fs').existsSync('out.js')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5)
    console.log('written')
  })
  expect(stdout).toBe('written')
})

test('successive worker threads can load rbundle and be terminated during a build', () => {
  const stdout = runInChildProcess(createProjectWithModules(300), async rbundle => {
    const { once } = require('node:events')
    const { Worker, isMainThread, parentPort, workerData: iteration } = require('node:worker_threads')
    const options = { entryPoints: ['main.js'], bundle: true, write: false }
    if (isMainThread) {
      for (let iteration = 0; iteration < 16; iteration++) {
        const worker = new Worker(__filename, { workerData: iteration })
        await once(worker, 'message')
        await worker.terminate()
      }
      return console.log((await rbundle.build(options)).outputFiles.length)
    }
    const hangingPlugin = {
      name: 'hanging',
      setup: build => build.onLoad({ filter: /m9/ }, () => new Promise(() => parentPort.postMessage(0))),
    }
    if (iteration % 4 === 0) return rbundle.build({ ...options, plugins: [hangingPlugin] })
    if (iteration % 4 === 1) await (await rbundle.context(options)).watch()
    if (iteration % 4 === 2) await rbundle.build(options)
    rbundle.build(options)
    rbundle.transform('f();'.repeat(10_000))
    parentPort.postMessage(0)
    for (;;) rbundle.transformSync('f()')
  })
  expect(stdout).toBe('1')
})

test('process.exit during a build exits with status 0', () => {
  const project = createProjectWithModules(500)
  for (let iteration = 0; iteration < 8; iteration++) {
    project.writeFiles({ delay: String(iteration * 10) })
    const stdout = runInChildProcess(project, async rbundle => {
      const options = { entryPoints: ['main.js'], bundle: true, outdir: 'out' }
      const plugin = { name: 'all', setup: build => build.onLoad({ filter: /./ }, () => {}) }
      setTimeout(
        () => (console.log('exiting'), process.exit(0)),
        Number(require('node:fs').readFileSync('delay', 'utf8')),
      )
      await (await rbundle.context(options)).watch()
      for (;;) await Promise.all([rbundle.build(options), rbundle.build({ ...options, plugins: [plugin] })])
    })
    expect(stdout).toBe('exiting')
  }
})

test('a context that was not disposed of does not keep the process alive', () => {
  const stdout = runInChildProcess(createProjectWithModules(1), async rbundle => {
    const options = {
      entryPoints: ['main.js'],
      outdir: 'out',
      plugins: [{ name: 'p', setup: build => build.onEnd(() => {}) }],
    }
    await rbundle.build(options)
    await rbundle.build({ ...options, format: 'none', logLevel: 'silent' }).catch(() => {})
    await (await rbundle.context(options)).rebuild()
    console.log('done')
  })
  expect(stdout).toBe('done')
})

test('watch and serve keep the process alive until dispose', () => {
  const stdout = runInChildProcess(createProjectWithModules(1), async rbundle => {
    for (const start of [context => context.watch(), context => context.serve({ port: 0 })]) {
      const context = await rbundle.context({ entryPoints: ['main.js'], outdir: 'out' })
      await start(context)
      // This timer fires only if something else keeps the process alive.
      await require('node:timers/promises').setTimeout(300, undefined, { ref: false })
      await context.dispose()
      console.log('alive')
    }
  })
  expect(stdout).toBe('alive\nalive')
})

test('an exception in onDispose is printed, and the process continues', () => {
  const stdout = runInChildProcess(createProjectWithModules(1), async rbundle => {
    process.stderr.write = text => process.stdout.write(text)
    const setup = build => build.onDispose(() => JSON.parse('{'))
    await rbundle.build({ entryPoints: ['main.js'], write: false, plugins: [{ name: 'throwing', setup }] })
  })
  expect(stdout).toContain('The "onDispose" callback of plugin "throwing" failed: ')
})

// Root is exempt from the limit, so the child becomes a user that has no other process.
testAsRoot.each([0, 1, 2, 5])('builds settle when only %i more threads can start', spareThreadCount => {
  const project = createProjectWithModules(100)
  project.writeFiles({ 'spare.json': String(spareThreadCount) })
  fs.chmodSync(project.directory, 0o777)
  const stdout = runInChildProcess(project, async rbundle => {
    const fs = require('node:fs')
    const path = require('node:path')
    // The unprivileged user may be unable to read the package, so its files are loaded first.
    const libraryDirectory = path.join(module.children[0].path, 'lib')
    for (const name of fs.globSync('*.js', { cwd: libraryDirectory })) require(path.join(libraryDirectory, name))
    process.env.RAYON_NUM_THREADS = '8'
    const threadLimit = fs.readdirSync('/proc/self/task').length + require('./spare.json')
    require('node:child_process').execFileSync('prlimit', [`--pid=${process.pid}`, `--nproc=${threadLimit}`])
    process.setuid(100_000 + (process.pid % 100_000))

    const options = { entryPoints: ['main.js'], bundle: true, logLevel: 'silent' }
    const plugins = [{ name: 'all', setup: build => build.onLoad({ filter: /./ }, async () => {}) }]
    await rbundle
      .build({ ...options, outfile: 'plugins.js', plugins })
      .catch(error => console.log(error.errors[0].text))
    await rbundle.build({ ...options, outfile: 'async.js' })
    rbundle.buildSync({ ...options, outfile: 'sync.js' })
    console.log((await rbundle.transform('f( 1 )')).code)
  })
  expect(stdout).toMatch(spareThreadCount ? /^f\(1\);$/ : /^Cannot start a thread: .*\nf\(1\);$/)
  expect(project.runFile('async.js')).toBe('100\n')
  for (const name of spareThreadCount ? ['sync.js', 'plugins.js'] : ['sync.js'])
    expect(project.readFile(name)).toBe(project.readFile('async.js'))
})

test.each([
  ['transforms', 20_000],
  ['rebuilds', 1000],
  ['builds with plugins', 1000],
])('memory does not grow over repeated %s', (kind, count) => {
  const project = createProjectWithModules(2)
  project.writeFiles({ 'job.json': JSON.stringify({ kind, count }) })
  const stdout = runInChildProcess(project, async rbundle => {
    const { kind, count } = require('./job.json')
    // Each call has a distinct identifier, comment and pluginData, which total 20 MB each.
    const bytesPerCall = 20e6 / count
    const generateSource = index =>
      `export const n${index}${'n'.repeat(bytesPerCall)} = 0 // ${'t'.repeat(bytesPerCall)}`
    const setup = build =>
      build.onLoad({ filter: /m1/ }, () => ({ contents: '', pluginData: Buffer.alloc(bytesPerCall, 1) }))
    const options = { entryPoints: ['main.js'], bundle: true, write: false, plugins: [{ name: 'data', setup }] }
    const context = await rbundle.context(options)
    const editModule = index => require('node:fs').writeFileSync('src/0/m0.js', generateSource(index))
    const runIteration = {
      transforms: index => rbundle[index % 2 ? 'transform' : 'transformSync'](generateSource(index)),
      rebuilds: index => (editModule(index), context.rebuild()),
      'builds with plugins': index => (editModule(index), rbundle.build(options)),
    }[kind]
    const memorySamples = []
    for (let index = 1; index <= count; index++) {
      await runIteration(index)
      if (index % (count / 20)) continue
      globalThis.gc()
      await require('node:timers/promises').setTimeout(20)
      // V8's unused heap grows with the allocation rate and not with retained memory, so it is subtracted.
      const { rss, heapTotal, heapUsed } = process.memoryUsage()
      memorySamples.push((rss - heapTotal + heapUsed) / 2 ** 20)
    }
    // The heaps reach their steady-state size in the first quarter, and the allocator releases memory in bursts.
    console.log(Math.min(...memorySamples.slice(-3)) - Math.max(...memorySamples.slice(0, 5)))
  })
  expect(Number(stdout)).toBeLessThan(12)
})

testOnUnix('10,000 files are read and written with a limit of 256 file descriptors', () => {
  const project = createProjectWithModules(10_000)
  runInChildProcess(
    project,
    async rbundle => {
      await rbundle.build({ entryPoints: ['main.js'], bundle: true, outfile: 'bundle.js' })
      await rbundle.build({ entryPoints: ['src/**/*.js'], outdir: 'out' })
    },
    { ulimit: '-n 256' },
  )
  expect(project.runFile('bundle.js')).toBe('10000\n')
  expect(project.listFiles('out')).toHaveLength(10_100)
})
