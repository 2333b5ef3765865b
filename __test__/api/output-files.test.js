// Writing output files: atomic replacement, rollback, links, mounts and permissions.
'use strict'

const { spawn } = require('node:child_process')
const { once } = require('node:events')
const fs = require('node:fs')
const { getErrors, createProject, rbundle } = require('../support/index.js')
const { runInChildProcess, createScript, testAsRoot, testOnUnix, testWithMounts } = require('../support/child.js')
const { waitUntil } = require('../support/waiting.js')

afterEach(() => rbundle.stop())

describe('an input is not overwritten', () => {
  const FILES = { 'src/main.js': 'import "./dep.js"', 'src/dep.js': 'dep ( )' }

  test.each([
    ['directly', {}, { outfile: 'src/dep.js' }],
    ['through a symlink to the file', { 'out.js': { symlink: 'src/dep.js' } }, { outfile: 'out.js' }],
    ['through a symlink to its directory', { out: { symlink: 'src' } }, { outdir: 'out' }],
    [
      'when it was read through a symlink',
      { 'link.js': { symlink: 'src/dep.js' } },
      { entryPoints: ['link.js'], outfile: 'src/dep.js', preserveSymlinks: true },
    ],
    ['by a copy of itself', {}, { outdir: 'src', loader: { '.js': 'copy' } }],
  ])('%s', (_, links, options) => {
    const project = createProject({ ...FILES, ...links })
    project.writeFiles({ 'options.json': JSON.stringify(project.createOptions(options)) })
    const stdout = runInChildProcess(project, rbundle =>
      rbundle.build(require('./options.json')).catch(error => console.log(error.message)),
    )
    expect(stdout).toContain('Refusing to overwrite input file "src/')
    for (const [name, text] of Object.entries(FILES)) expect(project.readFile(name)).toBe(text)
  })

  test('unless allowOverwrite is set', async () => {
    const project = createProject(FILES)
    await project.build({ outdir: 'src', allowOverwrite: true })
    expect(project.readFile('src/main.js')).toContain('dep()')
  })
})

test('two outputs with the same path are an error, also through a symlink', async () => {
  const project = createProject({ 'a.js': 'a()', 'b.js': 'b()', 'out/x/keep': '', 'out/y': { symlink: 'x' } })
  for (const secondPath of ['x/same', 'y/same']) {
    const entryPoints = [
      { in: 'a.js', out: 'x/same' },
      { in: 'b.js', out: secondPath },
    ]
    expect((await getErrors(project.build({ entryPoints, outdir: 'out' })))[0].text).toContain(
      'Two output files share the same path',
    )
  }
  expect(project.listFiles('out/x')).toEqual(['keep'])
})

test('a build that cannot write one output replaces none', async () => {
  const project = createProject({ 'a.js': '', 'b.js': '', 'out/a.js': 'earlier', 'out/b.js/conflict': '' })
  const [error] = await getErrors(project.build({ entryPoints: ['a.js', 'b.js'], outdir: 'out' }))
  expect(error.text).toContain('Failed to write to output file "out/b.js"')
  expect(project.readFile('out/a.js')).toBe('earlier')
})

test('an output that is also the directory of another is an error before anything is written', async () => {
  const project = createProject({ 'main.js': '', 'out/a.js': 'earlier' })
  const entryPoints = ['a', 'b', 'b.js/c/d'].map(out => ({ in: 'main.js', out }))
  expect(await getErrors(project.build({ entryPoints, outdir: 'out' }))).toMatchObject([
    { text: 'Failed to write to output file "out/b.js": it is also a parent directory of "out/b.js/c/d.js"' },
  ])
  expect(project.listFiles('out')).toEqual(['a.js'])
  expect(project.readFile('out/a.js')).toBe('earlier')
})

testOnUnix('a rename that fails restores the replaced files and removes the new ones', async () => {
  // The symlink hides the conflict between b.js and b.js/c.js until the rename.
  const project = createProject({
    'main.js': 'f()',
    'out/a.js': 'earlier',
    'out/z.js': 'earlier',
    'out/link': { symlink: '.' },
  })
  const { ino } = fs.statSync(project.resolvePath('out/a.js'))
  const entryPoints = ['a', 'link/a', 'new', 'b', 'link/b.js/c', 'z'].map(out => ({ in: 'main.js', out }))
  const [error] = await getErrors(project.build({ entryPoints, outdir: 'out' }))
  expect(error.text).toContain('Failed to write to output file "out/b.js"')
  expect(
    fs
      .globSync('**/{.,}*', { cwd: project.resolvePath('out') })
      .filter(name => fs.lstatSync(project.resolvePath(`out/${name}`)).isFile())
      .sort(),
  ).toEqual(['a.js', 'z.js'])
  expect([project.readFile('out/a.js'), project.readFile('out/z.js')]).toEqual(['earlier', 'earlier'])
  expect(fs.statSync(project.resolvePath('out/a.js')).ino).toBe(ino)
})

describe('mounts', () => {
  const FILES = {
    'a.js': 'a()',
    'b.js': 'b()',
    'out/a.js': 'earlier',
    'out/b.js': '',
    'volume/b.js': 'earlier '.repeat(100),
  }

  testWithMounts.each(['rw', 'ro'])(
    'an output that is a mount point in a directory mounted %s is written in place',
    mode => {
      const project = createProject({ ...FILES, mode })
      runInChildProcess(
        project,
        rbundle => {
          const mode = require('node:fs').readFileSync('mode', 'utf8')
          require('node:child_process').execSync(`mount --bind -o ${mode} out out && mount --bind volume/b.js out/b.js`)
          rbundle.buildSync({ entryPoints: mode === 'rw' ? ['a.js', 'b.js'] : ['b.js'], outdir: 'out' })
        },
        { unshare: true },
      )
      expect(project.readFile('volume/b.js')).toBe('b();\n')
      expect(project.readFile('out/a.js')).toBe(mode === 'rw' ? 'a();\n' : 'earlier')
      expect(project.listFiles('out')).toEqual(['a.js', 'b.js'])
    },
  )

  testWithMounts('a write in place that fails is rolled back with the other outputs', () => {
    const project = createProject({ ...FILES, 'b.js': `b("${'x'.repeat(1 << 17)}")` })
    const stdout = runInChildProcess(
      project,
      async rbundle => {
        require('node:child_process').execSync(
          'mount -t tmpfs -o size=64k none volume && printf earlier > volume/b.js && mount --bind volume/b.js out/b.js',
        )
        await rbundle
          .build({ entryPoints: ['a.js', 'b.js'], outdir: 'out', logLevel: 'silent' })
          .catch(error => console.log(error.errors[0].text))
        console.log(require('node:fs').readFileSync('out/b.js', 'utf8'))
      },
      { unshare: true },
    )
    expect(stdout).toMatch(/^Failed to write to output file "out\/b.js": No space left.*\nearlier$/)
    expect(project.readFile('out/a.js')).toBe('earlier')
    expect(project.listFiles('out')).toEqual(['a.js', 'b.js'])
  })

  testWithMounts.each([
    ['its directory', 'src out', 'Refusing to overwrite input file "out/main.js"'],
    ['the file', 'src/dep.js out/main.js', 'it is the same file as the input'],
  ])('an input is not overwritten through a bind mount of %s', (_, paths, expectedText) => {
    const project = createProject({
      'src/main.js': 'import "./dep.js"',
      'src/dep.js': 'dep ( )',
      'out/main.js': '',
      paths,
    })
    const stdout = runInChildProcess(
      project,
      async rbundle => {
        require('node:child_process').execSync('mount --bind $(cat paths)')
        await rbundle
          .build({ entryPoints: ['src/main.js'], bundle: true, outdir: 'out', logLevel: 'silent' })
          .catch(error => console.log(error.message))
      },
      { unshare: true },
    )
    expect(stdout).toContain(expectedText)
    expect([project.readFile('src/main.js'), project.readFile('src/dep.js')]).toEqual(['import "./dep.js"', 'dep ( )'])
  })
})

test('an output that is a hard link to an input is replaced without modifying the input', async () => {
  const project = createProject({ 'src/main.js': 'f ( )', 'out/keep': '' })
  fs.linkSync(project.resolvePath('src/main.js'), project.resolvePath('out/main.js'))
  await project.build({ outdir: 'out', bundle: false })
  expect([project.readFile('src/main.js'), project.readFile('out/main.js')]).toEqual(['f ( )', 'f();\n'])
})

testAsRoot.each([
  ['root', 0],
  ['another user', 54_321],
])('an output that %s replaces keeps its owner and mode', (_, userId) => {
  const project = createProject({ 'main.js': 'f()', 'out/main.js': 'earlier and longer', 'user.json': String(userId) })
  fs.chownSync(project.resolvePath('out/main.js'), 1234, 5678)
  for (const [name, mode] of [
    ['.', 0o755],
    ['out', 0o777],
    ['out/main.js', 0o666],
  ])
    fs.chmodSync(project.resolvePath(name), mode)
  runInChildProcess(project, rbundle => {
    const options = { entryPoints: ['main.js'], outdir: 'out' }
    // Loads the package before setuid makes its files unreadable.
    rbundle.buildSync({ ...options, write: false })
    process.setuid(require('./user.json'))
    rbundle.buildSync(options)
  })
  expect(project.readFile('out/main.js')).toBe('f();\n')
  expect(fs.statSync(project.resolvePath('out/main.js'))).toMatchObject({ uid: 1234, gid: 5678, mode: 0o100666 })
  expect(project.listFiles('out')).toEqual(['main.js'])
})

describe('a rebuild does not remove', () => {
  const COPY_OPTIONS = { entryNames: 'bundle', assetNames: '[name]', loader: { '.png': 'copy' } }

  /** Builds once with each of `sources` as main.js. */
  async function rebuildWith(project, options, sources) {
    const context = await rbundle.context(
      project.createOptions({ entryPoints: ['main.js'], ...COPY_OPTIONS, ...options }),
    )
    for (const source of sources) {
      project.writeFiles({ 'main.js': source })
      await context.rebuild()
    }
  }

  testOnUnix.each([
    ['outdir', 'releases/current', 'bundle'],
    ['a directory in outdir', 'releases', 'current/bundle'],
  ])('the previous release when %s is a retargeted symlink', async (_, outdir, entryNames) => {
    const project = createProject({
      'main.js': 'f()',
      'releases/v1/keep': '',
      'releases/v2/keep': '',
      'releases/current': { symlink: 'v1' },
    })
    const context = await rbundle.context(project.createOptions({ outdir, entryNames }))
    await context.rebuild()
    fs.rmSync(project.resolvePath('releases/current'))
    project.writeFiles({ 'releases/current': { symlink: 'v2' } })
    await context.rebuild()
    for (const release of ['v1', 'v2']) expect(project.listFiles(`releases/${release}`)).toEqual(['bundle.js', 'keep'])
  })

  testOnUnix('a file that was written outside outdir through a symlink', async () => {
    const project = createProject({ 'a.png': 'a', 'b.png': 'b', 'out/a.png': { symlink: '../shared/a.png' } })
    await rebuildWith(project, { outdir: 'out' }, ['import "./a.png"; import "./b.png"', ''])
    expect(project.readFile('shared/a.png')).toBe('a')
    expect(project.listFiles('out')).toEqual(['a.png', 'bundle.js'])
  })

  test('an input that was copied onto itself', async () => {
    const project = createProject({ 'logo.png': 'image' })
    await rebuildWith(project, { outdir: '.', allowOverwrite: true }, ['import "./logo.png"', '', ''])
    expect(project.readFile('logo.png')).toBe('image')
  })

  testOnUnix('an input that was read through a symlink and copied onto itself', async () => {
    const project = createProject({ 'out/logo.png': 'image', assets: { symlink: 'out' } })
    await rebuildWith(project, { outdir: 'out', allowOverwrite: true, preserveSymlinks: true }, [
      'import "./assets/logo.png"',
      '',
    ])
    expect(project.readFile('out/logo.png')).toBe('image')
  })

  test('an input of an earlier build that a later build wrote', async () => {
    const project = createProject({ 'out/data.json': '1', 'src/data.json': '1' })
    const sources = ['import "./out/data.json" with { type: "json" }', 'import "./src/data.json"', '']
    const copySource = build => build.onLoad({ filter: /src.data/ }, () => ({ contents: '1', loader: 'copy' }))
    await rebuildWith(project, { outdir: 'out', plugins: [{ name: 'copy', setup: copySource }] }, sources)
    expect(project.readFile('out/data.json')).toBe('1')
  })
})

testOnUnix('exceeding the file size limit leaves the previous outputs and no temporary file', () => {
  const project = createProject({
    'small.js': 'f()',
    'large.js': `f("${'x'.repeat(1 << 20)}")`,
    'out/small.js': 'earlier',
    'out/large.js': 'earlier',
  })
  const stdout = runInChildProcess(
    project,
    rbundle =>
      rbundle
        .build({ entryPoints: ['small.js', 'large.js'], outdir: 'out', logLevel: 'silent' })
        .catch(error => console.log(error.message)),
    { ulimit: '-f 64' },
  )
  expect(stdout).toContain('Failed to write to output file "out/large.js": File too large')
  expect(project.listFiles('out').map(name => project.readFile(`out/${name}`))).toEqual(['earlier', 'earlier'])
})

test('a reader never observes a partial output, even after SIGKILL', async () => {
  const size = 8 << 20
  const project = createProject({
    'data.bin': Buffer.alloc(size, 1),
    'child.cjs': createScript(rbundle => {
      for (;;) rbundle.buildSync({ entryPoints: ['data.bin'], loader: { '.bin': 'copy' }, outdir: 'out' })
    }),
  })
  const child = spawn(process.execPath, ['child.cjs'], { cwd: project.directory, timeout: 60_000 })
  const sizes = new Set()
  const recordSize = () => sizes.add(fs.statSync(project.resolvePath('out/data.bin')).size)
  await waitUntil(recordSize)
  for (const deadline = Date.now() + 500; Date.now() < deadline;) recordSize()
  child.kill('SIGKILL')
  await once(child, 'exit')
  recordSize()
  expect([...sizes]).toEqual([size])
})

testOnUnix('an output that is a symlink, even a dangling one, is written through', async () => {
  const project = createProject({ 'main.js': 'f()', 'out.js': { symlink: 'elsewhere/real.js' } })
  for (const banner of ['// first', '// second']) {
    await project.build({ outfile: 'out.js', banner: { js: banner } })
    expect(project.readFile('elsewhere/real.js')).toContain(banner)
  }
  expect(fs.lstatSync(project.resolvePath('out.js')).isSymbolicLink()).toBe(true)
})

testOnUnix('an output that is a pipe is written to, not replaced', async () => {
  const project = createProject({ 'main.js': 'f()' })
  await once(spawn('mkfifo', [project.resolvePath('pipe')]), 'exit')
  const [text] = await Promise.all([
    fs.promises.readFile(project.resolvePath('pipe'), 'utf8'),
    project.build({ outfile: 'pipe', bundle: false }),
  ])
  expect(text).toBe('f();\n')
  expect(fs.statSync(project.resolvePath('pipe')).isFIFO()).toBe(true)
})

testOnUnix(
  'a new output follows the umask and is executable if it has a hashbang; an existing one keeps its mode',
  () => {
    const project = createProject({
      'plain.js': '',
      'tool.js': '#!/usr/bin/env node\nf()',
      'private.js': '',
      'out/private.js': '',
    })
    fs.chmodSync(project.resolvePath('out/private.js'), 0o600)
    runInChildProcess(project, rbundle => {
      process.umask(0o022)
      rbundle.buildSync({ entryPoints: ['plain.js', 'tool.js', 'private.js'], outdir: 'out' })
    })
    expect(project.listFiles('out').map(name => fs.statSync(project.resolvePath(`out/${name}`)).mode & 0o777)).toEqual([
      0o644, 0o600, 0o755,
    ])
  },
)
