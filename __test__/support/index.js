// Shared test helpers: temporary projects, Node child processes and seeded random numbers.
'use strict'

const { execFile, spawnSync } = require('node:child_process')
const fs = require('node:fs')
const os = require('node:os')
const path = require('node:path')

const PACKAGE_DIRECTORY = path.join(__dirname, '..', '..')
const rbundle = require(PACKAGE_DIRECTORY)

const temporaryDirectories = []
afterAll(() => {
  for (const directory of temporaryDirectories) fs.rmSync(directory, { recursive: true, force: true })
})

/** Writes `{ 'a/b.js': text }` under `directory`. A value may also be a Buffer, or `{ symlink: target }`. */
function writeFiles(directory, files) {
  for (const [name, contents] of Object.entries(files)) {
    const file = path.join(directory, name)
    fs.mkdirSync(path.dirname(file), { recursive: true })
    if (contents.symlink) fs.symlinkSync(contents.symlink, file)
    else fs.writeFileSync(file, contents)
  }
}

const NODE_FLAGS = ['--max-old-space-size=1024']
const SPAWN_OPTIONS = { encoding: 'utf8', timeout: 120_000, killSignal: 'SIGKILL', maxBuffer: 1 << 28 }

/** Runs Node with `args`, with a timeout and a heap limit. Returns `{ status, signal, stdout, stderr }`. */
function spawnNode(args, options) {
  return spawnSync(process.execPath, [...NODE_FLAGS, ...args], { ...SPAWN_OPTIONS, ...options })
}

const createExitError = ({ status, signal, stdout, stderr }) =>
  new Error(`Node exited with ${signal ?? status}:\n${stderr}\n${stdout}`)

/** Runs Node with `args` and returns its standard output. Throws unless the exit status is 0. */
function runNode(args, options) {
  const result = spawnNode(args, options)
  if (result.status !== 0) throw createExitError(result)
  return result.stdout
}

/** Like `runNode`, but does not block concurrent tests. */
function runNodeAsync(args, options) {
  return new Promise((resolve, reject) => {
    execFile(process.execPath, [...NODE_FLAGS, ...args], { ...SPAWN_OPTIONS, ...options }, (error, stdout, stderr) => {
      if (error) reject(createExitError({ status: error.code, signal: error.signal, stdout, stderr }))
      else resolve(stdout)
    })
  })
}

/** Writes `files` to a temporary directory, removed after the test file. The first is the default entry point. */
function createProject(files = {}) {
  const directory = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'rbundle-test-')))
  temporaryDirectories.push(directory)
  writeFiles(directory, files)
  const createOptions = overrides => ({
    absWorkingDir: directory,
    entryPoints: overrides?.stdin ? [] : Object.keys(files).slice(0, 1),
    bundle: true,
    logLevel: 'silent',
    ...overrides,
  })
  return {
    directory,
    /** Returns options that bundle this project without logging. */
    createOptions,
    resolvePath: name => path.join(directory, name),
    readFile: name => fs.readFileSync(path.join(directory, name), 'utf8'),
    listFiles: (name = '') => fs.readdirSync(path.join(directory, name), { recursive: true }).sort(),
    writeFiles: newFiles => writeFiles(directory, newFiles),
    build: overrides => rbundle.build(createOptions(overrides)),
    /** Resolves to the text of the first output file, without writing. */
    buildToString: async overrides =>
      (await rbundle.build(createOptions({ write: false, ...overrides }))).outputFiles[0].text,
    /** Runs a file of the project in Node, and returns its standard output. */
    runFile: name => runNode([name], { cwd: directory }),
  }
}

/** Reads the directory `name` under fixtures/, as the argument for `createProject`. */
function readFixture(name) {
  const directory = path.join(__dirname, '..', 'fixtures', name)
  return Object.fromEntries(
    fs.readdirSync(directory).map(file => [file, fs.readFileSync(path.join(directory, file), 'utf8')]),
  )
}

/** Bundles the first of `files` for Node, runs the output, and returns its standard output. */
async function buildAndRun(files, options = {}) {
  const project = createProject(files)
  const extension = options.format === 'esm' ? '.mjs' : '.cjs'
  const defaults = { platform: 'node', outdir: 'out', entryNames: 'main', outExtension: { '.js': extension } }
  await project.build({ ...defaults, ...options })
  return project.runFile(`out/main${extension}`)
}

/** Resolves to the `errors` with which `promise` rejects. Throws if it is fulfilled. */
async function getErrors(promise) {
  const error = await promise.then(
    () => new Error('The call should have failed'),
    thrown => thrown,
  )
  if (!error.errors) throw error
  return error.errors
}

/** Returns `[createItem(0), …, createItem(count - 1)]`. */
const createList = (count, createItem) => Array.from({ length: count }, (_, index) => createItem(index))

/** Returns a pseudorandom generator whose sequence depends only on `seed`. */
function createRandom(seed) {
  let state = seed >>> 0
  /** Returns a number in [0, 1): a counter, mixed by MurmurHash3's finalizer. */
  function nextFloat() {
    state = (state + 0x9e3779b9) >>> 0
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b)
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35)
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32
  }
  const nextInt = limit => Math.floor(nextFloat() * limit)
  const shuffle = items =>
    items
      .map(item => [nextFloat(), item])
      .sort((a, b) => a[0] - b[0])
      .map(([, item]) => item)
  return {
    nextFloat,
    nextInt,
    shuffle,
    nextBoolean: probability => nextFloat() < probability,
    pick: items => items[nextInt(items.length)],
  }
}

module.exports = {
  PACKAGE_DIRECTORY,
  buildAndRun,
  getErrors,
  createList,
  createProject,
  createRandom,
  rbundle,
  readFixture,
  runNode,
  runNodeAsync,
  spawnNode,
  writeFiles,
}
