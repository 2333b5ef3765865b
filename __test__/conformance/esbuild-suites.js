#!/usr/bin/env node
// Runs esbuild's own test scripts against a package. See CONTRIBUTING.md.
'use strict'
const { exportRepository, installDependencies, createScratchDirectory } = require('./lib/cache')
const cli = require('./lib/cli')
const { runTasks } = require('./lib/pool')
const SUITES = require('./suites')
const SKIP = require('./suites/skip.json')

const WORKER = require.resolve('./suites/worker')
const USAGE =
  `esbuild-suites.js <package-dir> <esbuild-repo> [--suite ${Object.keys(SUITES).join('|')}]` +
  ' [--filter text] [--json file] [--update] [--exact] [--verbose] [--jobs n] [--timeout seconds]'

const options = cli.parseArguments(USAGE, {
  suite: { type: 'string', multiple: true, default: Object.keys(SUITES) },
  exact: { type: 'boolean' },
  verbose: { type: 'boolean' },
})

const isPassing = ({ status }) => status === 'exact' || (status === 'equivalent' && !options.exact)
const formatTitle = ({ suite, name, where }) => `${suite}: ${name}${where ? ` (${where})` : ''}`

async function listTests(config) {
  const [{ tests, reason }] = await runTasks(WORKER, config, ['list'], { jobs: 1, timeout: 60 })
  if (!tests) cli.exitWithError(`Cannot load suite ${config.suite}: ${reason}`)
  const seen = new Map()
  return tests.map(({ name, where }, index) => {
    const count = (seen.get(name) ?? 0) + 1
    seen.set(name, count)
    return { suite: config.suite, name: count > 1 ? `${name} [${count}]` : name, where, index }
  })
}

async function runSuite(config) {
  const started = Date.now()
  const matching = (await listTests(config)).filter(test => formatTitle(test).includes(options.filter))
  const tests = matching.filter(test => !Object.hasOwn(SKIP[config.suite] ?? {}, test.name))
  const outcomes = await runTasks(
    WORKER,
    config,
    tests.map(test => test.index),
    {
      jobs: options.jobs,
      timeout: options.timeout,
      recycle: SUITES[config.suite].recycle,
      onResult(result, i) {
        if (isPassing(result) && !options.verbose) return
        console.log(
          `${result.status.toUpperCase()} ${formatTitle({ ...tests[i], ...result })}${result.reason ? ` -- ${result.reason}` : ''}`,
        )
      },
    },
  )
  const count = status => outcomes.filter(result => result.status === status).length
  return {
    results: tests.map(({ suite, name, where }, index) => ({ suite, name, where, ...outcomes[index] })),
    summary: {
      total: tests.length,
      exact: count('exact'),
      equivalent: count('exact') + count('equivalent'),
      failed: count('fail'),
      skipped: matching.length - tests.length,
      seconds: Math.round((Date.now() - started) / 1000),
    },
  }
}

async function main() {
  if (!options.suite.every(suite => Object.hasOwn(SUITES, suite))) cli.exitWithError(`Usage: ${USAGE}`)
  installDependencies()
  const upstream = exportRepository(options.repository, [
    'version.txt',
    ...Object.values(SUITES).map(({ file }) => `scripts/${file}`),
  ])
  const scratch = createScratchDirectory()

  const suites = {}
  const results = []
  for (const suite of options.suite) {
    const run = await runSuite({ suite, upstream, scratch, packageDirectory: options.packageDirectory })
    suites[suite] = run.summary
    results.push(...run.results)
  }
  if (!results.length) cli.exitWithError('No tests selected')

  console.table(suites)
  const passed = results.filter(isPassing).length
  const isComplete = !options.filter && !options.exact && options.suite.length === Object.keys(SUITES).length
  const lines = [
    ...Object.entries(suites).map(([suite, { equivalent, total }]) => `${suite}: ${equivalent} of ${total} pass`),
    ...results.filter(result => !isPassing(result)).map(({ suite, name }) => `FAIL ${suite}: ${name}`),
  ]
  const report = { passed, failed: results.length - passed, suites, results }
  cli.reportResults(options, report, { resultsName: isComplete && 'esbuild', lines })
}

main().catch(error => cli.exitWithError(error.message))
