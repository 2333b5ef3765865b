// A context caches objects and resolutions between builds. Every rebuild must still equal a fresh build.
'use strict'

const fs = require('node:fs')
const { createProject, createRandom, rbundle } = require('../support/index.js')
const { createGenerators, generateFiles, summarizeBuild } = require('../support/random-project.js')
const { sleep } = require('../support/waiting.js')

const SEED_COUNT = Number(process.env.REBUILD_SEEDS ?? 12)

test.each(Array.from({ length: SEED_COUNT }, (_, seed) => seed))(
  'each rebuild equals a fresh build, seed %i',
  async seed => {
    const random = createRandom(seed)
    const generators = createGenerators(random)
    const project = createProject(generateFiles(generators))
    const options = project.createOptions({
      entryPoints: ['main.js'],
      inject: ['shim.js'],
      outdir: 'out',
      write: false,
      metafile: true,
      sourcemap: seed % 2 === 0,
    })
    const context = await rbundle.context(options)
    let successCount = 0
    try {
      for (let step = 0; step < 40; step++) {
        // The cache trusts the metadata of a file only once its timestamp is old enough, and reads newer files again.
        if (step % 8 === 0) await sleep(70)
        const rebuilt = await summarizeBuild(context.rebuild())
        expect(rebuilt).toEqual(await summarizeBuild(rbundle.build(options)))
        successCount += rebuilt.files ? 1 : 0

        const failedName = rebuilt.errors?.[0].location?.file
        const name =
          generators[failedName] && random.nextBoolean(0.8) ? failedName : random.pick(Object.keys(generators))
        const isRemoved = random.nextBoolean(0.3) && !['main.js', 'shim.js'].includes(name)
        if (isRemoved || name === 'link' || random.nextBoolean(0.2))
          fs.rmSync(project.resolvePath(name), { force: true })
        if (!isRemoved) project.writeFiles({ [name]: generators[name]() })
      }
    } finally {
      await context.dispose()
    }
    expect(successCount).toBeGreaterThan(0)
  },
)

test('an edit that preserves the size and the modification time is detected', async () => {
  const project = createProject({ 'main.js': 'f(0)' })
  const context = await rbundle.context(project.createOptions({ write: false }))
  for (let digit = 1; digit < 10; digit++) {
    project.writeFiles({ 'main.js': `f(${digit})` })
    fs.utimesSync(project.resolvePath('main.js'), 1000, 1000)
    if (digit > 5) await sleep(70)
    expect((await context.rebuild()).outputFiles[0].text).toContain(`f(${digit})`)
  }
  await context.dispose()
})

test('a new file is resolved in a directory whose listing is cached', async () => {
  const names = Array.from({ length: 30 }, (_, index) => `m${index}`)
  const imports = names.map(name => `import "./${name}"\n`).join('')
  const project = createProject({ 'main.js': imports, ...Object.fromEntries(names.map(name => [`${name}.js`, ''])) })
  await sleep(70)
  const context = await rbundle.context(project.createOptions({ write: false }))
  await context.rebuild()
  project.writeFiles({ 'new.js': 'fresh()' })
  await context.rebuild()
  project.writeFiles({ 'main.js': `${imports}import "./new"` })
  expect((await context.rebuild()).outputFiles[0].text).toContain('fresh()')
  await context.dispose()
})
