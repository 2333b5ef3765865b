// Command-line handling shared by the runners.
'use strict'
const fs = require('node:fs')
const os = require('node:os')
const path = require('node:path')
const { parseArgs } = require('node:util')

function exitWithError(message) {
  console.error(message)
  process.exit(2)
}

// Parses `<package-dir> <repo>`, the common options and the runner's own.
function parseArguments(usage, extraOptions) {
  const options = {
    filter: { type: 'string', default: '' },
    json: { type: 'string' },
    update: { type: 'boolean' },
    jobs: { type: 'string', default: String(Math.min(4, os.availableParallelism())) },
    timeout: { type: 'string', default: '20' },
    ...extraOptions,
  }
  let parsed
  try {
    parsed = parseArgs({ options, allowPositionals: true })
  } catch (error) {
    exitWithError(`${error.message}\nUsage: ${usage}`)
  }
  const { values, positionals } = parsed
  const jobs = Number(values.jobs)
  const timeout = Number(values.timeout)
  if (positionals.length !== 2 || !(jobs >= 1) || !(timeout > 0)) exitWithError(`Usage: ${usage}`)
  const [packageDirectory, repository] = positionals.map(directory => path.resolve(directory))
  if (!fs.existsSync(path.join(packageDirectory, 'package.json')))
    exitWithError(`No package.json in ${packageDirectory}`)
  if (!fs.existsSync(repository)) exitWithError(`No such repository: ${repository}`)
  return { ...values, jobs, timeout, packageDirectory, repository }
}

// Prints the totals, and compares a complete run with its file in results/, or with `--update` rewrites that file.
// The exit code is 1 if a complete run differs from its file, or if a partial run (no `resultsName`) has a failure.
function reportResults(options, report, { resultsName, lines }) {
  if (options.json) fs.writeFileSync(options.json, JSON.stringify(report, null, 1) + '\n')
  console.log(`${report.passed} passed, ${report.failed} failed`)
  if (!resultsName) {
    process.exitCode = report.failed ? 1 : 0
    return
  }
  const file = path.join(__dirname, '..', 'results', `${resultsName}.txt`)
  if (options.update) return fs.writeFileSync(file, lines.join('\n') + '\n')
  const expected = new Set(fs.readFileSync(file, 'utf8').trimEnd().split(/\r?\n/))
  const actual = new Set(lines)
  for (const line of expected.difference(actual)) console.log(`- ${line}`)
  for (const line of actual.difference(expected)) console.log(`+ ${line}`)
  process.exitCode = expected.symmetricDifference(actual).size ? 1 : 0
}

module.exports = { exitWithError, reportResults, parseArguments }
