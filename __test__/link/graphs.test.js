// A bundle of a random module graph must log the same as its sources in Node, in each format,
// with and without splitting, with `preserveModules`, and as an app.
// GRAPH_COUNT sets the number of graphs, and GRAPH_SEED the first seed.
'use strict'

const fs = require('node:fs')
const { generateGraph } = require('./graphs/generate.js')
const { createProject, createRandom, rbundle, runNode } = require('../support/index.js')

const GRAPH_COUNT = Number(process.env.GRAPH_COUNT ?? 300)
const FIRST_SEED = Number(process.env.GRAPH_SEED ?? 1)
const BATCH_SIZE = 50
const VARIANTS = [
  ...['esm', 'cjs', 'iife'].flatMap(format => [false, true].map(splitting => ({ format, splitting }))),
  ...['esm', 'cjs'].map(format => ({ format, preserveModules: true })),
]

const prefixPaths = (directory, files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${directory}/${name}`, text]))

/**
 * Builds the graph for `seed`, and returns the jobs for run.js. Each has a copy of the files, because Node caches
 * modules.
 */
function createJobs(project, seed) {
  const random = createRandom(seed)
  const { files, entries, hasTopLevelAwait, hasMainGuards: isMain } = generateGraph(random)
  const commonOptions = { minify: random.nextBoolean(0.5) }
  const splittingOptions = random.pick([
    {},
    {},
    { minChunkSize: 10_000 },
    { manualChunks: { odd: ['**/m[35].*js'], even: ['**/m[24].*js'] } },
  ])
  const jobs = []
  for (const entry of entries) {
    project.writeFiles(prefixPaths(`${seed}/${entry}`, files))
    jobs.push({ seed, entry, file: project.resolvePath(`${seed}/${entry}/${entry}`), format: 'sources', isMain })
  }
  const absWorkingDir = project.resolvePath(`${seed}/${entries[0]}`)
  // CommonJS output supports top-level await only if its entry point has no exports, so wrappers are used.
  const wrapperEntries = Object.fromEntries(entries.map(entry => [`start-${entry}`, `import './${entry}'`]))
  project.writeFiles(prefixPaths(`${seed}/${entries[0]}`, wrapperEntries))
  for (const [variantIndex, variant] of VARIANTS.entries()) {
    const { format, splitting, preserveModules } = variant
    if (preserveModules && format === 'cjs' && hasTopLevelAwait) continue
    const extension = format === 'esm' ? '.mjs' : '.cjs'
    const entryPoints = entries.map(entry => ({
      in: hasTopLevelAwait && format === 'cjs' ? `start-${entry}` : entry,
      out: entry,
    }))
    const options = { ...variant, ...commonOptions, ...(splitting && splittingOptions) }
    const { outputFiles } = rbundle.buildSync({
      ...options,
      absWorkingDir,
      entryPoints,
      bundle: true,
      outdir: 'out',
      outExtension: { '.js': extension },
      write: false,
      logLevel: 'silent',
    })
    const outputs = Object.fromEntries(
      outputFiles.map(file => [file.path.slice(absWorkingDir.length + 5), file.contents]),
    )
    for (const entry of entries) {
      const directory = `${seed}/${variantIndex}-${entry}`
      project.writeFiles(
        prefixPaths(
          directory,
          splitting || preserveModules ? outputs : { [entry + extension]: outputs[entry + extension] },
        ),
      )
      const styles =
        Buffer.from(outputs[`${entry}.css`] ?? '')
          .toString()
          .match(/(?<=\.)s\d/g) ?? []
      jobs.push({
        seed,
        entry,
        file: project.resolvePath(`${directory}/${entry}${extension}`),
        format,
        options,
        isMain,
        styles,
      })
    }
  }
  return jobs
}

/** As `createJobs`, for an app that has a page for each entry point. */
function createAppJobs(project, seed) {
  const random = createRandom(seed)
  const { files, entries } = generateGraph(random, { isApp: true })
  const options = {
    minify: random.nextBoolean(0.5),
    ...random.pick([{}, {}, { minChunkSize: 0 }, { minChunkSize: 300 }, { manualChunks: { odd: ['**/m[57].*js'] } }]),
  }
  const pages = entries.map(entry => [`${entry}.html`, `<script type="module" src="${entry}"></script>`])
  const absWorkingDir = project.resolvePath(`${seed}/${entries[0]}`)
  return entries.flatMap(entry => {
    project.writeFiles(prefixPaths(`${seed}/${entry}`, { ...files, ...Object.fromEntries(pages) }))
    const outdir = project.resolvePath(`${seed}/app-${entry}`)
    rbundle.buildSync({
      ...options,
      absWorkingDir,
      entryPoints: pages.map(([name]) => name),
      outdir,
      outExtension: { '.js': '.mjs' },
      publicPath: '',
      logLevel: 'silent',
    })
    return [
      { seed, entry, file: project.resolvePath(`${seed}/${entry}/${entry}`), format: 'sources', isApp: true },
      { seed, entry, file: `${outdir}/${entry}.html`, format: 'esm', options, isApp: true },
    ]
  })
}

const batchSeeds = Array.from(
  { length: Math.ceil(GRAPH_COUNT / BATCH_SIZE) },
  (_, index) => FIRST_SEED + index * BATCH_SIZE,
)

test.each(
  batchSeeds.flatMap(seed => [
    ['bundles', seed, createJobs],
    ['apps', seed, createAppJobs],
  ]),
)(
  '%s of the graphs from seed %d behave as their sources do',
  (_, firstSeed, createSeedJobs) => {
    const project = createProject()
    const jobs = Array.from({ length: Math.min(BATCH_SIZE, GRAPH_COUNT) }, (_, index) =>
      createSeedJobs(project, firstSeed + index),
    ).flat()
    project.writeFiles({ 'jobs.json': JSON.stringify(jobs) })
    const results = JSON.parse(runNode([require.resolve('./graphs/run.js'), project.resolvePath('jobs.json')]))
    const sourceResults = new Map()
    for (const [index, { seed, entry, format, options, styles = results[index].styles }] of jobs.entries()) {
      if (format === 'sources') {
        sourceResults.set(`${seed}/${entry}`, results[index])
        continue
      }
      const expected = sourceResults.get(`${seed}/${entry}`)
      // CommonJS output evaluates a module when a cycle first reads it, so a `var` is never seen uninitialized.
      const readsUnevaluatedModule = expected.lines.some(line => line.endsWith('computes undefined'))
      if (options.preserveModules && format === 'cjs' && readsUnevaluatedModule) continue
      // In a bundle, the style sheets that are reachable only through `import()` come last.
      const actual = options.preserveModules
        ? results[index]
        : { lines: results[index].lines, styles: styles.slice(0, expected.styles.length) }
      expect({ seed, entry, options, ...actual }).toEqual({ seed, entry, options, ...expected })
    }
    fs.rmSync(project.directory, { recursive: true })
  },
  300_000,
)
