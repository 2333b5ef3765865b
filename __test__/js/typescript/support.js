// Runs a project as tsc emits it, which is the reference for rbundle's output.
'use strict'

const path = require('node:path')
const { PACKAGE_DIRECTORY, createProject, spawnNode } = require('../../support/index.js')

const TSC = path.join(PACKAGE_DIRECTORY, 'node_modules/typescript/bin/tsc')

/** Creates a project of ES modules whose entry point is the first of `files`. */
function createTypeScriptProject(files, compilerOptions) {
  const defaults = {
    target: 'es2022',
    lib: ['es2022', 'dom'],
    module: 'nodenext',
    types: [],
    noCheck: true,
    rootDir: '.',
    outDir: 'tsc',
  }
  const tsconfig = { compilerOptions: { ...defaults, ...compilerOptions } }
  const project = createProject({
    ...files,
    'tsconfig.json': JSON.stringify(tsconfig),
    'package.json': '{ "type": "module" }',
  })
  const sources = Object.keys(files).filter(
    name => /(?<!\.d)\.[cm]?tsx?$/.test(name) && !name.startsWith('node_modules/'),
  )
  const entry = sources[0].replace(/\.tsx?$/, '')
  return {
    ...project,
    tsconfig,
    sources,
    runTsc() {
      const { stdout, stderr } = spawnNode([TSC, '--project', project.directory])
      expect(stdout + stderr).toBe('')
      return project.runFile(`tsc/${entry}.js`)
    },
    /** Without `bundle`, every source is an entry point. */
    async runBuild({ bundle = true, format = 'esm', ...options } = {}) {
      const extension = format === 'esm' ? '.js' : '.cjs'
      const entryPoints = bundle ? sources.slice(0, 1) : sources
      const output = { outbase: '.', outdir: 'out', outExtension: { '.js': extension } }
      const { warnings } = await project.build({
        platform: 'node',
        target: 'es2022',
        entryPoints,
        bundle,
        format,
        ...output,
        ...options,
      })
      expect(warnings).toEqual([])
      return project.runFile(`out/${entry}${extension}`)
    },
  }
}

/** Expects each of `variants`, a list of build options, to print what tsc's output prints. */
async function expectSameAsTsc(files, compilerOptions, variants) {
  const project = createTypeScriptProject(files, compilerOptions)
  const expected = project.runTsc()
  expect(expected).not.toBe('')
  for (const options of variants)
    expect({ options, output: await project.runBuild(options) }).toEqual({ options, output: expected })
}

module.exports = { createTypeScriptProject, expectSameAsTsc }
