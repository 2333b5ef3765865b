// After any sequence of file operations, the last result of `watch` must become equal to a fresh build.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { createProject, createRandom, rbundle } = require('../support/index.js')
const { testOnUnix } = require('../support/child.js')
const { createGenerators, generateFiles, summarizeBuild, summarizeResult } = require('../support/random-project.js')
const { sleep, waitUntil } = require('../support/waiting.js')

const SEED_COUNT = Number(process.env.WATCH_SEEDS ?? 8)
const STEP_COUNT = 25
const DIRECTORIES = ['lib', 'b', 'other', 'parts', 'node_modules/p', 'node_modules', 'config', 'pages']
/** The errors that an operation throws when an earlier one has removed or replaced its path. */
const EXPECTED_ERROR_CODES = ['ENOENT', 'ENOTDIR', 'EISDIR', 'EEXIST', 'ELOOP']

/** Returns functions that each modify `project`. Link targets are under `store`, which no import names directly. */
function createOperations(project, generators, { pick }) {
  const fileNames = Object.keys(generators).filter(name => name !== 'link')
  const removableNames = [...fileNames.filter(name => !['main.js', 'shim.js'].includes(name)), ...DIRECTORIES]
  /** Maps each path under `store` to the project path that links to it. */
  const storedNames = new Map()
  const removePath = name => fs.rmSync(project.resolvePath(name), { recursive: true, force: true })
  const renamePath = (from, to) => fs.renameSync(project.resolvePath(from), project.resolvePath(to))
  const writeFile = (name, target = name) => project.writeFiles({ [target]: generators[name]() })

  /** Writes new contents for the file or directory `name` at `target`. */
  function writeTree(name, target) {
    for (const fileName of fileNames) {
      if (fileName === name || fileName.startsWith(`${name}/`))
        writeFile(fileName, target + fileName.slice(name.length))
    }
  }

  function allocateStorePath(name) {
    const storePath = `store/${storedNames.size}/${path.basename(name)}`
    storedNames.set(storePath, name)
    fs.mkdirSync(path.dirname(project.resolvePath(storePath)), { recursive: true })
    return storePath
  }

  function replaceWithSymlink(linkPath, name) {
    const storePath = allocateStorePath(name)
    writeTree(name, storePath)
    removePath(linkPath)
    fs.symlinkSync(
      path.relative(fs.realpathSync(path.dirname(project.resolvePath(linkPath))), project.resolvePath(storePath)),
      project.resolvePath(linkPath),
    )
  }

  const withName = (names, operate) => () => operate(pick(names))
  const withStorePath = operate => () => storedNames.size && operate(...pick([...storedNames]))
  return {
    edit: withName(fileNames, writeFile),
    editEntryPoint: () => writeFile('main.js'),
    saveByRename: withName(fileNames, name => (writeFile(name, `${name}~`), renamePath(`${name}~`, name))),
    remove: withName(removableNames, removePath),
    recreate: withName(removableNames, name => (removePath(name), writeTree(name, name))),
    moveAwayAndBack: withName(
      removableNames,
      name => (renamePath(name, `${name}~`), sleep(15).then(() => renamePath(`${name}~`, name))),
    ),
    retargetLink: () => (removePath('link'), writeFile('link')),
    createSymlink: withName(removableNames, name => replaceWithSymlink(name, name)),
    createHardLink: withName(fileNames, name =>
      fs.linkSync(fs.realpathSync(project.resolvePath(name)), project.resolvePath(allocateStorePath(name))),
    ),
    extendLinkChain: withStorePath(replaceWithSymlink),
    editTarget: withStorePath((storePath, name) => writeTree(name, storePath)),
    recreateTarget: withStorePath(
      (storePath, name) => (removePath(path.dirname(storePath)), writeTree(name, storePath)),
    ),
    removeTarget: withStorePath((storePath, name) => removableNames.includes(name) && removePath(storePath)),
  }
}

/** Loads data.json from config/value.txt and the listing of `pages`, with a delay that overlaps with operations. */
function createLoaderPlugin(project) {
  async function loadData() {
    const readOrNull = read => Promise.try(read).catch(() => null)
    const values = await Promise.all([
      readOrNull(() => project.readFile('config/value.txt')),
      readOrNull(() => project.listFiles('pages')),
    ])
    await sleep(10)
    return { contents: JSON.stringify(values), loader: 'json', watchFiles: ['config/value.txt'], watchDirs: ['pages'] }
  }
  return { name: 'loader', setup: build => build.onLoad({ filter: /data\.json$/ }, loadData) }
}

// Concurrent, because a step with a hard link waits for the poll.
const testConcurrently = testOnUnix === test ? test.concurrent : test.skip

testConcurrently.each(Array.from({ length: SEED_COUNT }, (_, seed) => seed))(
  'watch converges on a fresh build, seed %i',
  async seed => {
    const random = createRandom(seed)
    const { nextInt, nextBoolean, pick } = random
    const generators = {
      ...createGenerators(random),
      'config/value.txt': () => String(nextInt(10)),
      'pages/a': () => '',
      'pages/b': () => '',
    }
    const project = createProject(generateFiles(generators))
    const operations = createOperations(project, generators, random)
    const options = project.createOptions({
      entryPoints: ['main.js'],
      inject: ['shim.js'],
      outdir: 'out',
      write: false,
      metafile: true,
      preserveSymlinks: (seed & 1) > 0,
      plugins: seed & 2 ? [createLoaderPlugin(project)] : [],
      sourcemap: (seed & 4) > 0,
    })
    let latestResult
    const recorder = {
      name: 'recorder',
      setup: build => build.onEnd(result => void (latestResult = summarizeResult(result))),
    }
    const context = await rbundle.context({ ...options, plugins: [...options.plugins, recorder] })
    let successCount = 0
    try {
      await context.watch()
      for (let step = 0; step < STEP_COUNT; step++) {
        const expected = await summarizeBuild(rbundle.build(options))
        await waitUntil(() => expect({ step, result: latestResult }).toEqual({ step, result: expected }))
        successCount += expected.files ? 1 : 0
        // Most changes should come while the watcher is idle, and the others during its builds and checks.
        if (nextBoolean(0.6)) await sleep(80)
        // Regenerating the failed file keeps most builds successful, so that their results depend on every input.
        const failedName = expected.errors?.[0].location?.file
        const regenerateFailedFile = () => project.writeFiles({ [failedName]: generators[failedName]() })
        const batch = Array.from({ length: 1 + nextInt(3) }, () => pick(Object.values(operations)))
        if (failedName !== 'link' && generators[failedName]) batch.unshift(regenerateFailedFile)
        for (const operation of batch) {
          await Promise.try(operation).catch(error => expect(EXPECTED_ERROR_CODES).toContain(error.code))
          if (nextBoolean(0.5)) await sleep(nextInt(30))
        }
      }
    } finally {
      await context.dispose()
    }
    expect(successCount).toBeGreaterThan(0)
  },
)
