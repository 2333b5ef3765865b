// Builds a copy of a case directory, and runs the output in a Node process.
'use strict'

const { spawnSync } = require('node:child_process')
const fs = require('node:fs')
const path = require('node:path')
const { PACKAGE_DIRECTORY, createProject, rbundle, runNodeAsync } = require('../index.js')
const { expectValidSyntax } = require('../scripts.js')

const TSC_PATH = path.join(PACKAGE_DIRECTORY, 'node_modules/typescript/bin/tsc')

/** A copy is outside the reach of the repository's package.json, tsconfig.json and node_modules. */
function copyToProject(directory) {
  const project = createProject()
  fs.cpSync(directory, project.directory, { recursive: true })
  // Git ignores node_modules, so a case stores it as _node_modules. Longer paths come first, for nested packages.
  for (const name of fs.globSync('**/_node_modules', { cwd: project.directory }).sort().reverse()) {
    fs.renameSync(project.resolvePath(name), project.resolvePath(name.replace(/_(?=node_modules$)/, '')))
  }
  return project
}

function runInDuktape(file) {
  const { status, stdout, stderr, error } = spawnSync('duk', [file], { encoding: 'utf8', timeout: 60_000 })
  expect({ status, stderr, error }).toEqual({ status: 0, stderr: '', error: undefined })
  return stdout
}

function createBuildRunner(directory, config) {
  const project = copyToProject(directory)
  const runFile = name => runNodeAsync([name], { cwd: project.directory })

  async function build(options) {
    const buildOptions = {
      ...options,
      absWorkingDir: project.directory,
      outdir: 'out',
      write: false,
      logLevel: 'silent',
    }
    if (config.engine) buildOptions.nodePaths = [path.join(PACKAGE_DIRECTORY, 'node_modules')]
    const result = await rbundle.build(buildOptions).catch(error => (error.errors ? error : Promise.reject(error)))
    const outputs = (result.outputFiles ?? []).map(file => ({
      name: path.relative(project.resolvePath('out'), file.path).replaceAll(path.sep, '/'),
      contents: Buffer.from(file.contents),
    }))
    return { errors: result.errors, warnings: result.warnings, outputs }
  }

  function runOutputs(outputs, options) {
    fs.rmSync(project.resolvePath('out'), { recursive: true, force: true })
    project.writeFiles(Object.fromEntries(outputs.map(({ name, contents }) => [`out/${name}`, contents])))
    project.writeFiles({
      'out/package.json': JSON.stringify({ type: options.format === 'esm' ? 'module' : 'commonjs' }),
    })
    expectValidSyntax(project.readFile(`out/${config.run}`), options)
    return config.engine ? runInDuktape(project.resolvePath(`out/${config.run}`)) : runFile(`out/${config.run}`)
  }

  async function runReference() {
    const [entryPoint] = config.options.entryPoints
    if (config.reference === 'node') return runFile(entryPoint)
    expect(await runNodeAsync([TSC_PATH, '--project', project.directory, '--outDir', project.resolvePath('tsc')])).toBe(
      '',
    )
    return runFile(`tsc/${entryPoint.replace(/\.tsx?$/, '.js')}`)
  }

  return { build, runOutputs, runReference }
}

module.exports = { createBuildRunner }
