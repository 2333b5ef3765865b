// examples/library is publishable: its packed tarball passes the linters of the ecosystem, and runs in both formats.
'use strict'

const { execSync } = require('node:child_process')
const fs = require('node:fs')
const path = require('node:path')
const { PACKAGE_DIRECTORY, createProject, runNode } = require('../support/index.js')
const { installPackages } = require('../support/packages.js')

const EXAMPLE_DIRECTORY = path.join(PACKAGE_DIRECTORY, 'examples/library')
const TOOLS_DIRECTORY = path.join(__dirname, 'tools')

let tarballPath

function runTool(packageName, binaryName, args) {
  const directory = path.join(TOOLS_DIRECTORY, 'node_modules', packageName)
  const { bin } = JSON.parse(fs.readFileSync(path.join(directory, 'package.json'), 'utf8'))
  return runNode([path.join(directory, bin[binaryName] ?? bin), ...args], { cwd: EXAMPLE_DIRECTORY })
}

beforeAll(() => {
  installPackages(TOOLS_DIRECTORY)
  fs.rmSync(path.join(EXAMPLE_DIRECTORY, 'dist'), { recursive: true, force: true })
  runNode(['build.mjs'], { cwd: EXAMPLE_DIRECTORY })
  const { directory } = createProject()
  execSync(`npm pack --offline "${EXAMPLE_DIRECTORY}"`, { cwd: directory, stdio: 'pipe' })
  tarballPath = path.join(directory, fs.readdirSync(directory)[0])
})

test('passes publint', () => {
  expect(runTool('publint', 'publint', ['run', tarballPath, '--strict'])).toContain('All good!')
})

test('passes @arethetypeswrong/cli', () => {
  const output = runTool('@arethetypeswrong/cli', 'attw', [tarballPath, '--no-definitely-typed'])
  expect(output).toContain('No problems found')
})

test.each(['js', 'cjs'])('the .%s files render, and only the component is client code', extension => {
  const script = `
    // An application's bundler would load the style sheet.
    require('node:module').registerHooks({
      load: (url, context, nextLoad) =>
        url.endsWith('.css') ? { format: 'commonjs', source: '', shortCircuit: true } : nextLoad(url, context),
    })
    import('./dist/index.${extension}').then(({ Counter }) => {
      const element = require('react').createElement(Counter, { unit: { singular: 'click', plural: 'clicks' } })
      console.log(require('react-dom/server').renderToString(element))
    })`
  const output = runNode(['--input-type=commonjs', '--eval', script], { cwd: EXAMPLE_DIRECTORY })
  const [, className] = /^<button class="(.+)">0 clicks<\/button>\n$/.exec(output)
  const readOutput = name => fs.readFileSync(path.join(EXAMPLE_DIRECTORY, 'dist', name), 'utf8')
  expect(readOutput('counter/Counter_module.css')).toContain(`.${className} {`)
  const scripts = fs.globSync(`**/*.${extension}`, { cwd: path.join(EXAMPLE_DIRECTORY, 'dist') })
  expect(scripts.filter(name => readOutput(name).includes('use client'))).toEqual([
    path.join('counter', `Counter.${extension}`),
  ])
})
