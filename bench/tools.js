// Times rbundle/jest beside @swc/jest, and rbundle/prebundle beside Vite 8's optimizer. It needs a release build.
//
//   node bench/tools.js [--runs 5] [--only jest|prebundle] [--packages directory]
//
// `--packages` names a directory whose node_modules has the five dependencies; without it they are installed.
'use strict'

const assert = require('node:assert/strict')
const { execFileSync, execSync } = require('node:child_process')
const fs = require('node:fs')
const os = require('node:os')
const path = require('node:path')
const { parseArgs } = require('node:util')
const { compareRuns, writeFiles } = require('./support.js')

const { values: flags } = parseArgs({
  options: { runs: { type: 'string', default: '5' }, only: { type: 'string' }, packages: { type: 'string' } },
})
const packageDirectory = path.join(__dirname, '..')
const scratchDirectory = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'rbundle-bench-')))
process.on('exit', () => fs.rmSync(scratchDirectory, { recursive: true, force: true }))

const DEPENDENCIES = ['react', 'react-dom/client', '@mui/material', 'lodash-es', 'date-fns']
const TEST_FILES = 20
const MODULES_PER_TEST = 25

/** @type {(name: string, text: string) => void} */
const writeFile = (name, text) => writeFiles(scratchDirectory, [[name, text]])

/** @param {string} name */
const removePath = name => fs.rmSync(path.join(scratchDirectory, name), { recursive: true, force: true })

/** @param {string[]} args */
const runNode = args => execFileSync(process.execPath, args, { cwd: packageDirectory, encoding: 'utf8', stdio: 'pipe' })

/** @param {number} id */
const generateModule =
  id => `${id % MODULES_PER_TEST ? `import { total as rest } from './module${id - 1}'` : 'const rest = () => 0'}
export interface Item { name: string; price: number; tags?: readonly string[] }
${Array.from(
  { length: 8 },
  (_, index) => `
export class Basket${index}<T extends Item> {
  constructor(private readonly items: T[] = []) {}
  add(item: T): this { this.items.push({ ...item, name: \`\${item.name} ${id}\` }); return this }
  get total(): number { return this.items.filter(item => !item.tags?.includes('free')).reduce((sum, { price }) => sum + price, 0) }
}`,
).join('')}
export const total = (): number => new Basket0().add({ name: 'a', price: 1 }).total + rest()
`

function compareJest() {
  for (let id = 0; id < TEST_FILES * MODULES_PER_TEST; id++) writeFile(`jest/module${id}.ts`, generateModule(id))
  for (let id = 1; id <= TEST_FILES; id++) {
    writeFile(
      `jest/total${id}.test.ts`,
      `import { total } from './module${id * MODULES_PER_TEST - 1}'
      test('sums the prices', () => expect(total()).toBe(${MODULES_PER_TEST}))`,
    )
  }
  writeFile('jest/tsconfig.json', '{ "compilerOptions": { "target": "es2022" } }')

  /** @param {unknown} transformer */
  const createColdRun = transformer => () => {
    removePath('jest-cache')
    const config = {
      rootDir: path.join(scratchDirectory, 'jest'),
      cacheDirectory: path.join(scratchDirectory, 'jest-cache'),
      transform: { '\\.ts$': transformer },
    }
    const started = performance.now()
    runNode([require.resolve('jest/bin/jest'), '--runInBand', '--no-watchman', '--config', JSON.stringify(config)])
    return performance.now() - started
  }
  console.log(`Jest with an empty cache: ${TEST_FILES} test files, ${TEST_FILES * MODULES_PER_TEST} TypeScript modules`)
  const [rbundleTime, swcTime] = compareRuns(Number(flags.runs), {
    'rbundle/jest': createColdRun(require.resolve('../lib/jest')),
    '@swc/jest': createColdRun([
      require.resolve('@swc/jest'),
      { jsc: { target: 'es2022', parser: { syntax: 'typescript' } } },
    ]),
  })
  console.log(`@swc/jest / rbundle: ${(swcTime / rbundleTime).toFixed(2)}\n`)
}

function comparePrebundle() {
  const root = path.join(scratchDirectory, 'app')
  writeFile('app/package.json', '{}')
  writeFile('app/index.html', '<script type="module" src="/main.js"></script>')
  writeFile(
    'app/main.js',
    DEPENDENCIES.map((name, index) => `export * as dependency${index} from '${name}'\n`).join(''),
  )
  if (flags.packages) {
    fs.symlinkSync(path.resolve(flags.packages, 'node_modules'), path.join(root, 'node_modules'), 'junction')
    fs.copyFileSync(path.resolve(flags.packages, 'package-lock.json'), path.join(root, 'package-lock.json'))
  } else {
    execSync('npm install --silent react react-dom @mui/material @emotion/react @emotion/styled lodash-es date-fns', {
      cwd: root,
    })
  }

  /**
   * Times `call` in a new process, after `setup` has loaded the tool. Both tools search the app and write source maps.
   * @type {(setup: string, call: string, report: string) => { time: number, names: string[], cached?: boolean }}
   */
  function measureCall(setup, call, report) {
    const outcome = JSON.parse(
      runNode([
        '--input-type=module',
        '--eval',
        `
      const options = ${JSON.stringify({ root, cacheDir: path.join(root, 'cache') })}
      ${setup}
      const started = performance.now()
      const result = await ${call}
      console.log(JSON.stringify({ time: performance.now() - started, ${report} }))`,
      ]),
    )
    assert.deepEqual(outcome.names.sort(), DEPENDENCIES.toSorted())
    return outcome
  }
  /** @param {boolean} isCached */
  const createPrebundleRun = isCached => () => {
    if (!isCached) removePath('app/cache')
    const report = 'names: Object.keys(result.manifest.dependencies), cached: result.cached'
    const { time, cached } = measureCall("import { prebundle } from 'rbundle/prebundle'", 'prebundle(options)', report)
    assert.equal(cached, isCached)
    return time
  }
  const runVite = () => {
    removePath('app/cache')
    const setup = `import { optimizeDeps, resolveConfig } from 'vite8'
      const config = await resolveConfig({ ...options, configFile: false, logLevel: 'silent' }, 'serve')`
    return measureCall(setup, 'optimizeDeps(config)', 'names: Object.keys(result.optimized)').time
  }
  console.log(`Pre-bundling ${DEPENDENCIES.join(', ')}`)
  const [coldTime, unchanged, viteTime] = compareRuns(Number(flags.runs), {
    'rbundle, cold': createPrebundleRun(false),
    'rbundle, unchanged': createPrebundleRun(true),
    'Vite 8, cold': runVite,
  })
  console.log(
    `Vite 8 / rbundle, cold: ${(viteTime / coldTime).toFixed(2)}\nunchanged / cold: ${(unchanged / coldTime).toFixed(2)}\n`,
  )
}

if (flags.only !== 'prebundle') compareJest()
if (flags.only !== 'jest') comparePrebundle()
