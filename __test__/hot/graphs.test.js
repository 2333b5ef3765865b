// A random module graph in the registry format must log the same as its sources in Node.
// GRAPH_COUNT sets the number of graphs, and GRAPH_SEED the first seed.
'use strict'

const path = require('node:path')
const { pathToFileURL } = require('node:url')
const { generateGraph } = require('../link/graphs/generate.js')
const { createList, createProject, createRandom, runNode, writeFiles } = require('../support/index.js')
const { openSession } = require('./support.js')

const GRAPH_COUNT = Number(process.env.GRAPH_COUNT ?? 100)
const FIRST_SEED = Number(process.env.GRAPH_SEED ?? 1)
const DOCUMENT_URL = pathToFileURL(path.join(__dirname, 'document.mjs')).href

/** Returns two jobs for each entry: its sources and its outputs. Each has a copy of the files. */
async function createJobs(project, seed) {
  const { files, entries, hasMainGuards: isMain } = generateGraph(createRandom(seed))
  const jobs = []
  for (const [index, entry] of entries.entries()) {
    const directory = project.resolvePath(`${seed}/${entry}`)
    writeFiles(directory, { ...files, 'out/package.json': '{ "type": "module" }' })
    const session = await openSession({
      absWorkingDir: directory,
      entryPoints: entries,
      banner: { js: `import '${DOCUMENT_URL}?${seed}-${index}'` },
      footer: { js: 'listSelectors().forEach(logStyle)' },
      logLevel: 'silent',
    })
    await session.runBuild(false)
    session.close()
    expect(session.builds[0].errors).toEqual([])
    for (const file of session.builds[0].files) writeFiles('/', { [file.path]: Buffer.from(file.contents) })
    jobs.push({ seed, entry, isMain, format: 'sources', file: path.join(directory, entry) })
    jobs.push({ seed, entry, isMain, format: 'esm', file: path.join(directory, 'out', entry.replace('.mjs', '.js')) })
  }
  return jobs
}

test('modules in the registry format behave as their sources do', async () => {
  const project = createProject()
  const jobs = []
  for (const seed of createList(GRAPH_COUNT, index => FIRST_SEED + index))
    jobs.push(...(await createJobs(project, seed)))
  project.writeFiles({ 'jobs.json': JSON.stringify(jobs) })
  const results = JSON.parse(runNode([require.resolve('../link/graphs/run.js'), project.resolvePath('jobs.json')]))
  for (let index = 0; index < jobs.length; index += 2) {
    const { seed, entry } = jobs[index]
    expect({ seed, entry, ...results[index + 1] }).toEqual({ seed, entry, ...results[index] })
  }
}, 300_000)
