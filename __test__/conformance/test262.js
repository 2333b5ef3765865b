#!/usr/bin/env node
// Checks that a package's transform() preserves the behaviour of test262's language tests. See CONTRIBUTING.md.
'use strict'
const { exportRepository } = require('./lib/cache')
const cli = require('./lib/cli')
const { runTasks } = require('./lib/pool')
const MODES = require('./test262/modes')
const { selectTests } = require('./test262/select')

const USAGE =
  `test262.js <package-dir> <test262-repo> --mode ${Object.keys(MODES).join('|')}` +
  ' [--filter path] [--shard k/n] [--json file] [--update] [--verbose] [--jobs n] [--timeout seconds]'

const options = cli.parseArguments(USAGE, {
  mode: { type: 'string' },
  shard: { type: 'string', default: '1/1' },
  verbose: { type: 'boolean' },
})

// The two big directories are reported one level deeper.
const getReportDirectory = name => /^((expressions|statements)\/)?[^/]+/.exec(name)[0]

function countResults(results) {
  const passed = results.filter(result => result.status === 'pass').length
  return { passed, failed: results.length - passed }
}

function countResultsByDirectory(results) {
  const directories = [...new Set(results.map(result => getReportDirectory(result.name)))]
  const rows = directories.map(directory => [
    directory,
    countResults(results.filter(result => getReportDirectory(result.name) === directory)),
  ])
  return Object.fromEntries(rows.sort(([, a], [, b]) => a.failed - b.failed))
}

async function main() {
  const { mode, filter, packageDirectory } = options
  const [shard, shards] = /^(\d+)\/(\d+)$/.exec(options.shard)?.slice(1).map(Number) ?? []
  if (!Object.hasOwn(MODES, mode) || !(shard >= 1 && shard <= shards)) cli.exitWithError(`Usage: ${USAGE}`)

  const root = exportRepository(options.repository, ['harness', 'test/language'])
  const tests = selectTests(root, { filter, shard, shards })
  if (!tests.length) cli.exitWithError('No tests selected')
  const outcomes = await runTasks(require.resolve('./test262/worker'), { root, mode, packageDirectory }, tests, {
    jobs: options.jobs,
    timeout: options.timeout,
    onResult({ status, stage, reason }, i) {
      if (options.verbose && status === 'fail')
        console.log(`FAIL ${tests[i].name} -- ${stage ? `${stage}: ` : ''}${reason}`)
    },
  })

  const results = tests
    .map(({ name, syntax }, i) => ({ name, syntax, ...outcomes[i] }))
    .filter(({ status }) => status !== 'skip')
  const programs = results.filter(result => !result.syntax)
  const negative = countResults(results.filter(result => result.syntax))
  const directories = countResultsByDirectory(programs)
  const skipped = tests.length - results.length

  console.table(directories)
  console.log(`Left out because this Node fails them: ${skipped}`)
  console.log(`Invalid syntax rejected: ${negative.passed} of ${negative.passed + negative.failed}`)
  const totals = countResults(programs)
  const lines = [
    `programs: ${totals.passed} of ${programs.length} pass`,
    `invalid syntax: ${negative.passed} of ${negative.passed + negative.failed} rejected`,
    ...results.filter(({ status }) => status === 'fail').map(({ name }) => `FAIL ${name}`),
  ]
  const report = { mode, shard: options.shard, ...totals, negative, skipped, directories, results }
  cli.reportResults(options, report, { resultsName: !filter && shards === 1 && `test262-${mode}`, lines })
}

main().catch(error => cli.exitWithError(error.message))
