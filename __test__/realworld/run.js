// Bundles a driver program for each of 32 npm packages, and checks that the bundle prints what the driver prints
// unbundled. Also compares minified sizes with esbuild's. See CONTRIBUTING.md.
'use strict'

const assert = require('node:assert/strict')
const { execFileSync } = require('node:child_process')
const fs = require('node:fs')
const os = require('node:os')
const path = require('node:path')
const { parseArgs } = require('node:util')
const { gzipSync } = require('node:zlib')
const acorn = require('acorn')
const esbuild = require('esbuild')

const rbundle = require('../..')
const { installPackages } = require('../support/packages')

const MODES = {
  cjs: { format: 'cjs' },
  esm: { format: 'esm' },
  minify: { format: 'cjs', minify: true, legalComments: 'none', define: { 'process.env.NODE_ENV': '"production"' } },
  es2015: { format: 'cjs', target: 'es2015' },
  es5: { format: 'cjs', target: 'es5' },
}

// The directory has no node_modules above it, so a bundle that is not self-contained fails.
const outputDirectory = fs.mkdtempSync(path.join(os.tmpdir(), 'rbundle-realworld-'))
process.on('exit', () => fs.rmSync(outputDirectory, { recursive: true, force: true }))

function runScript(file) {
  const env = { PATH: process.env.PATH, TZ: 'UTC', NO_COLOR: '1' }
  return execFileSync(process.execPath, [file], { cwd: path.dirname(file), env, encoding: 'utf8', timeout: 60_000 })
}

/** A driver may start with `// platform: browser`, `// external: name` and `// skip <mode>: reason`. */
function readDriver(file) {
  const source = fs.readFileSync(file, 'utf8')
  const findValues = pattern => Array.from(source.matchAll(pattern), match => match[1])
  return {
    skippedModes: findValues(/^\/\/ skip (\w+):/gm),
    options: {
      absWorkingDir: __dirname,
      entryPoints: [file],
      bundle: true,
      platform: findValues(/^\/\/ platform: (\w+)/gm)[0] ?? 'node',
      external: findValues(/^\/\/ external: (\S+)/gm),
      logLevel: 'silent',
      write: false,
    },
  }
}

const bundle = async (bundler, options) => (await bundler.build(options)).outputFiles[0].text

/** Throws if the bundle has newer syntax than its target, or does not print `expectedOutput`. */
function checkBundle(code, { format, target }, expectedOutput) {
  if (target) {
    const ecmaVersion = Number(target.slice('es'.length))
    // `import()` is kept from ES2015 on, as by esbuild.
    acorn.parse(ecmaVersion > 5 ? code.replaceAll('import(', 'IMPORT(') : code, { ecmaVersion })
  }
  const file = path.join(outputDirectory, format === 'esm' ? 'bundle.mjs' : 'bundle.cjs')
  fs.writeFileSync(file, code)
  assert.equal(runScript(file), expectedOutput)
}

function printSizeRatios(sizes) {
  const sum = getValue => sizes.reduce((total, size) => total + getValue(size), 0)
  const totalRatio = sum(size => size.rbundle) / sum(size => size.esbuild)
  const geometricMean = Math.exp(sum(size => Math.log(size.rbundle / size.esbuild)) / sizes.length)
  console.log(
    `Gzipped size against esbuild: total ${totalRatio.toFixed(3)}, geometric mean ${geometricMean.toFixed(3)}`,
  )
}

async function main() {
  const { filter } = parseArgs({ options: { filter: { type: 'string', default: '' } } }).values
  installPackages(__dirname)
  const sizes = []
  const counts = { passed: 0, failed: 0 }
  for (const name of fs.readdirSync(path.join(__dirname, 'drivers')).filter(name => name.includes(filter))) {
    const file = path.join(__dirname, 'drivers', name)
    const driver = readDriver(file)
    const expectedOutput = runScript(file)
    for (const mode of Object.keys(MODES).filter(mode => !driver.skippedModes.includes(mode))) {
      const options = { ...driver.options, ...MODES[mode] }
      try {
        const code = await bundle(rbundle, options)
        checkBundle(code, options, expectedOutput)
        if (options.minify) {
          const size = { rbundle: gzipSync(code).length, esbuild: gzipSync(await bundle(esbuild, options)).length }
          console.log(`${name}: ${size.rbundle} bytes gzipped, ${(size.rbundle / size.esbuild).toFixed(3)} of esbuild`)
          sizes.push(size)
        }
        counts.passed++
      } catch (error) {
        console.log(`FAIL ${name} (${mode}): ${error.message.slice(0, 500)}`)
        counts.failed++
      }
    }
  }
  if (sizes.length > 0) printSizeRatios(sizes)
  console.log(`${counts.passed} passed, ${counts.failed} failed`)
  process.exitCode = counts.failed > 0 || counts.passed === 0 ? 1 : 0
}

main()
