// Watch mode: the file system changes that must, and must not, trigger a rebuild.
'use strict'

const { spawn } = require('node:child_process')
const { once } = require('node:events')
const fs = require('node:fs')
const { createProject, rbundle } = require('../support/index.js')
const { runInChildProcess, createScript, testOnUnix, testWithMounts } = require('../support/child.js')
const { sleep, waitUntil } = require('../support/waiting.js')

/** Longer than the checks that follow a build, so that a later edit is found only by an event or by the poll. */
const IDLE_MS = 200
/** Long enough for one poll of a small project. */
const POLL_MS = 1300

afterEach(() => rbundle.stop())

/** Watches `project`, whose entry point is main.js, and resolves after the first build. */
async function startWatch(project, { setup, ...options } = {}) {
  const results = []
  const recorder = {
    name: 'recorder',
    setup: build => (setup?.(build), build.onEnd(result => void results.push(result))),
  }
  const context = await rbundle.context(
    project.createOptions({ entryPoints: ['main.js'], outdir: 'out', plugins: [recorder], ...options }),
  )
  await context.watch()
  await waitUntil(() => expect(results).not.toEqual([]))
  const waitForOutput = text => waitUntil(() => expect(project.readFile('out/main.js')).toContain(text))
  async function expectRebuildAfter(edit, expectedText) {
    await sleep(IDLE_MS)
    if (typeof edit === 'function') edit()
    else project.writeFiles(edit)
    await waitForOutput(expectedText)
  }
  return { context, results, waitForOutput, expectRebuildAfter }
}

function retargetLink(project, name, target) {
  fs.rmSync(project.resolvePath(name))
  project.writeFiles({ [name]: { symlink: target } })
}

test('detects in-place saves and saves by rename', async () => {
  const project = createProject({ 'main.js': 'import "./src/a.js"', 'src/a.js': 'save0()' })
  const { waitForOutput } = await startWatch(project)
  for (let save = 1; save <= 6; save++) {
    project.writeFiles({ [save % 2 ? 'src/a.js~' : 'src/a.js']: `save${save}()` })
    if (save % 2) fs.renameSync(project.resolvePath('src/a.js~'), project.resolvePath('src/a.js'))
    await waitForOutput(`save${save}()`)
  }
})

test('detects an unresolved import that is created in new directories', async () => {
  const project = createProject({ 'main.js': 'import "./a/b/c.js"' })
  const { expectRebuildAfter, results } = await startWatch(project)
  expect(results[0].errors).toHaveLength(1)
  await expectRebuildAfter({ 'a/b/c.js': 'arrived()' }, 'arrived()')
})

test('keeps watching after a directory is replaced', async () => {
  const project = createProject({
    'main.js': 'import "./src/lib/a.js"',
    'src/lib/a.js': '',
    'next/lib/a.js': 'moved()',
  })
  const { waitForOutput, expectRebuildAfter } = await startWatch(project)
  fs.renameSync(project.resolvePath('src'), project.resolvePath('old'))
  fs.renameSync(project.resolvePath('next'), project.resolvePath('src'))
  await waitForOutput('moved()')
  await expectRebuildAfter({ 'src/lib/a.js': 'edited()' }, 'edited()')
  fs.rmSync(project.resolvePath('src'), { recursive: true })
  project.writeFiles({ 'src/lib/a.js': 'recreated()' })
  await waitForOutput('recreated()')
  await expectRebuildAfter({ 'src/lib/a.js': 'again()' }, 'again()')
})

test('is not triggered by its own output, by unrelated files or by the poll, nor after dispose', async () => {
  const project = createProject({ 'main.js': '', 'notes.txt': '', 'data.txt': '' })
  const setup = build => build.onLoad({ filter: /main/ }, () => ({ watchFiles: ['data.txt'] }))
  const { context, results } = await startWatch(project, { setup })
  project.writeFiles({ 'notes.txt': 'unrelated', 'new.txt': '' })
  await sleep(POLL_MS)
  expect(results).toHaveLength(1)
  await context.dispose()
  project.writeFiles({ 'main.js': 'late()' })
  await sleep(100)
  expect(results).toHaveLength(1)
})

test('ignores frequent writes to log files in a watched directory', async () => {
  const project = createProject({ 'main.js': '' })
  const { expectRebuildAfter, results } = await startWatch(project)
  const timer = setInterval(() => project.writeFiles({ 'debug.log': 'line', 'error.log': 'line' }), 1)
  try {
    for (const text of ['first()', 'second()', 'third()']) {
      await expectRebuildAfter(
        () => (
          project.writeFiles({ 'main.js~': text }),
          fs.renameSync(project.resolvePath('main.js~'), project.resolvePath('main.js'))
        ),
        text,
      )
    }
  } finally {
    clearInterval(timer)
  }
  await waitUntil(() => expect(results).toHaveLength(4))
})

test('retries a build that was canceled', async () => {
  const project = createProject({ 'main.js': '' })
  let onStart = () => {}
  const { context, expectRebuildAfter, results } = await startWatch(project, {
    setup: build => build.onStart(() => onStart()),
  })
  onStart = () => {
    onStart = () => {}
    context.cancel()
  }
  await expectRebuildAfter({ 'main.js': 'edited()' }, 'edited()')
  expect(results[1].errors).toMatchObject([{ text: 'The build was canceled' }])
})

describe.each([false, true])('symlinks, with preserveSymlinks: %s', preserveSymlinks => {
  testOnUnix('detects a target that is deleted and recreated', async () => {
    const project = createProject({
      'main.js': 'import "library"',
      'packages/library/dist/index.js': '',
      'node_modules/library': { symlink: '../packages/library/dist' },
    })
    const { expectRebuildAfter, results } = await startWatch(project, { preserveSymlinks })
    fs.rmSync(project.resolvePath('packages/library'), { recursive: true })
    await waitUntil(() => expect(results.at(-1).errors).toHaveLength(1))
    await expectRebuildAfter({ 'packages/library/dist/index.js': 'recreated()' }, 'recreated()')
    await expectRebuildAfter({ 'packages/library/dist/index.js': 'edited()' }, 'edited()')
  })

  testOnUnix('detects a retargeted symlink in the middle of a chain', async () => {
    const project = createProject({
      'main.js': 'import "./first.js"',
      'first.js': { symlink: 'links/deep/second.js' },
      'links/deep/second.js': { symlink: '../../a/file.js' },
      'a/file.js': '',
      'b/file.js': 'retargeted()',
    })
    const { expectRebuildAfter } = await startWatch(project, { preserveSymlinks })
    await expectRebuildAfter(() => retargetLink(project, 'links/deep/second.js', '../../b/file.js'), 'retargeted()')
    await expectRebuildAfter({ 'b/file.js': 'edited()' }, 'edited()')
  })
})

test('detects a write through a hard link', async () => {
  const project = createProject({ 'store/deep/file.js': '' })
  fs.linkSync(project.resolvePath('store/deep/file.js'), project.resolvePath('main.js'))
  const { expectRebuildAfter } = await startWatch(project)
  await expectRebuildAfter({ 'store/deep/file.js': 'edited()' }, 'edited()')
})

// Each step is a shell command and a string that the output must then contain. The first runs before `watch`.
testWithMounts.each([
  [
    'mounts report no events',
    [
      ['true', 'initial'],
      ['mount --bind volume src', 'mounted'],
      ['mount --bind volume/b.js src/a.js', 'bound'],
      ['echo ";edited()" >> volume/b.js', 'edited'],
    ],
  ],
  // These limits belong to the child's own user namespace.
  ...['watches', 'instances'].map(resource => [
    `the limit of inotify ${resource} is reached`,
    [
      [`echo 0 > /proc/sys/user/max_inotify_${resource}`, 'initial'],
      ['echo "edited()" > src/a.js', 'edited'],
    ],
  ]),
])('detects changes when %s', (_, steps) => {
  const project = createProject({
    'main.js': 'import "./src/a.js"',
    'src/a.js': 'initial()',
    'volume/a.js': 'mounted()',
    'volume/b.js': 'bound()',
    'steps.json': JSON.stringify(steps),
  })
  const stdout = runInChildProcess(
    project,
    async rbundle => {
      const { setTimeout: sleep } = require('node:timers/promises')
      let outputText
      const setup = build => build.onEnd(({ outputFiles }) => void (outputText = outputFiles[0].text))
      const context = await rbundle.context({
        entryPoints: ['main.js'],
        bundle: true,
        write: false,
        plugins: [{ name: 'recorder', setup }],
      })
      for (const [index, [command, expectedText]] of require('./steps.json').entries()) {
        require('node:child_process').execSync(command)
        if (index === 0) await context.watch()
        while (!outputText?.includes(expectedText)) await sleep(10)
        await sleep(200)
      }
      console.log(outputText)
      await context.dispose()
    },
    { unshare: true },
  )
  expect(stdout).toContain('edited()')
})

testOnUnix('keeps watching after a directory is replaced while the event queue overflows', async () => {
  const project = createProject({
    'main.js': 'import "./src/a.js"',
    'src/a.js': 'initial()',
    'child.cjs': createScript(async rbundle =>
      (await rbundle.context({ entryPoints: ['main.js'], bundle: true, outdir: 'out', logLevel: 'silent' })).watch(),
    ),
  })
  const child = spawn(process.execPath, ['child.cjs'], {
    cwd: project.directory,
    timeout: 100_000,
    killSignal: 'SIGKILL',
  })
  const waitForOutput = text => waitUntil(() => expect(project.readFile('out/main.js')).toContain(text))
  try {
    await waitForOutput('initial()')
    await sleep(IDLE_MS)
    child.kill('SIGSTOP')
    // Linux queues 16,384 events by default, and merges an event only with the one before it.
    const descriptors = ['a.log', 'b.log'].map(name => fs.openSync(project.resolvePath(name), 'w'))
    for (let index = 0; index < 20_000; index++) fs.writeSync(descriptors[index % 2], 'x')
    for (const descriptor of descriptors) fs.closeSync(descriptor)
    fs.rmSync(project.resolvePath('src'), { recursive: true })
    project.writeFiles({ 'src/a.js': 'replaced()' })
    child.kill('SIGCONT')
    await waitForOutput('replaced()')
    await sleep(IDLE_MS)
    project.writeFiles({ 'src/a.js': 'edited()' })
    await waitForOutput('edited()')
  } finally {
    child.kill('SIGKILL')
    await once(child, 'exit')
  }
})

describe('watchFiles and watchDirs', () => {
  /** Returns a plugin setup that loads main.js from the file `data`, and calls `afterRead` before `onLoad` returns. */
  const createLoader =
    (project, afterRead = () => {}) =>
    build =>
      build.onLoad({ filter: /main/ }, () => {
        const text = fs.existsSync(project.resolvePath('data')) ? project.readFile('data') : 'missing'
        const contents = `f(${text}, ${project.listFiles('pages').length})`
        afterRead(text)
        return { contents, watchFiles: [project.resolvePath('data')], watchDirs: [project.resolvePath('pages')] }
      })
  const FILES = { 'main.js': '', data: '1', 'pages/a': '' }

  test('trigger a rebuild', async () => {
    const project = createProject(FILES)
    const { expectRebuildAfter } = await startWatch(project, { setup: createLoader(project) })
    await expectRebuildAfter({ data: '2' }, 'f(2, 1)')
    await expectRebuildAfter({ 'pages/b': '' }, 'f(2, 2)')
  })

  test('cause one build for each edit', async () => {
    const project = createProject(FILES)
    const { expectRebuildAfter, results } = await startWatch(project, { setup: createLoader(project) })
    await expectRebuildAfter(
      () => (
        project.writeFiles({ 'data~': '2' }),
        fs.renameSync(project.resolvePath('data~'), project.resolvePath('data'))
      ),
      'f(2, 1)',
    )
    await sleep(IDLE_MS)
    expect(results).toHaveLength(2)
  })

  testOnUnix('are watched through symlinks', async () => {
    const project = createProject({
      'main.js': '',
      data: { symlink: 'config/current/value' },
      'config/current': { symlink: 'a' },
      'config/a/value': '1',
      'config/b/value': '3',
      pages: { symlink: 'site/deep' },
      'site/deep/a': '',
    })
    const { expectRebuildAfter } = await startWatch(project, { setup: createLoader(project) })
    await expectRebuildAfter({ 'config/a/value': '2' }, 'f(2, 1)')
    await expectRebuildAfter(() => retargetLink(project, 'config/current', 'b'), 'f(3, 1)')
    await expectRebuildAfter({ 'site/deep/b': '' }, 'f(3, 2)')
  })

  describe.each([
    ['the first build', '1'],
    ['a later build', '2'],
  ])('a change during onLoad in %s is detected', (_, triggerValue) => {
    test.each([
      ['an edit', project => project.writeFiles({ data: '3' }), 'f(3, 1)'],
      ['a removal', project => fs.rmSync(project.resolvePath('data')), 'f(missing, 1)'],
      ['a new entry', project => project.writeFiles({ 'pages/b': '' }), `f(${triggerValue}, 2)`],
    ])('%s', async (_, change, expectedText) => {
      const project = createProject(FILES)
      const { waitForOutput } = await startWatch(project, {
        setup: createLoader(project, text => text === triggerValue && change(project)),
      })
      if (triggerValue === '2') project.writeFiles({ data: '2' })
      await waitForOutput(expectedText)
    })
  })

  testOnUnix.each([
    ['a symlink in the path is retargeted', project => retargetLink(project, 'config/current', 'b')],
    [
      'a parent directory is replaced',
      project => {
        fs.renameSync(project.resolvePath('config/a'), project.resolvePath('config/old'))
        fs.renameSync(project.resolvePath('config/b'), project.resolvePath('config/a'))
      },
    ],
  ])('are read again if %s during the first onLoad', async (_, change) => {
    const project = createProject({
      'main.js': '',
      'pages/a': '',
      data: { symlink: 'config/current/value' },
      'config/current': { symlink: 'a' },
      'config/a/value': '1',
      'config/b/value': '2',
    })
    const { waitForOutput } = await startWatch(project, {
      setup: createLoader(project, text => text === '1' && change(project)),
    })
    await waitForOutput('f(2, 1)')
  })

  test.each(['main.js', 'data'])(
    'a partial save of %s that onLoad reads is detected, even if the final contents are unchanged',
    async name => {
      const project = createProject({ 'main.js': 'f(1)', data: 'g(1)' })
      let savesDuringLoad = false
      const setup = build =>
        build.onLoad({ filter: /main/ }, () => {
          const saved = project.readFile(name)
          if (savesDuringLoad) project.writeFiles({ [name]: '' })
          const contents = `${project.readFile('main.js')}; ${project.readFile('data')}`
          if (savesDuringLoad) project.writeFiles({ [name]: saved })
          savesDuringLoad = false
          return { contents, watchFiles: ['data'] }
        })
      const { expectRebuildAfter } = await startWatch(project, { setup })
      await expectRebuildAfter(
        () => ((savesDuringLoad = true), project.writeFiles({ 'main.js': 'f(2)' })),
        'f(2);\n  g(1)',
      )
    },
  )

  test.each([
    ['the same', () => '1', 3],
    ['new', () => String(Math.random()), 9],
  ])(
    'a plugin that writes %s contents to its own watched file does not cause an infinite loop',
    async (_, generateContents, maxBuildCount) => {
      const project = createProject(FILES)
      const { results } = await startWatch(project, {
        setup: createLoader(project, () => project.writeFiles({ data: generateContents() })),
      })
      await sleep(POLL_MS)
      expect(results.length).toBeLessThanOrEqual(maxBuildCount)
    },
  )
})
