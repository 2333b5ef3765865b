// Runs a real Jest in a project, and reads its report.
'use strict'

const { getInstalledPath } = require('../support/consumer.js')
const { spawnNode } = require('../support/index.js')

function runJest(app, args = [], nodeArgs = []) {
  const flags = [
    '--json',
    '--runInBand',
    '--no-watchman',
    '--ci=false',
    '--cacheDirectory',
    app.resolvePath('node_modules/.cache'),
  ]
  const env = { ...process.env, FORCE_COLOR: '0' }
  const { stdout, stderr } = spawnNode([...nodeArgs, getInstalledPath('jest/bin/jest.js'), ...flags, ...args], {
    cwd: app.directory,
    env,
  })
  if (!stdout.startsWith('{')) throw new Error(stderr)
  const report = JSON.parse(stdout)
  return { ...report, failures: report.testResults.map(file => file.message).join('') }
}

/** Returns the lines of `file` on which a statement that never ran, or a branch with an arm that never ran, starts. */
function findUncoveredLines({ coverageMap }, file) {
  const { statementMap, s, branchMap, b } = coverageMap[file]
  const statements = Object.keys(s)
    .filter(id => s[id] === 0)
    .map(id => statementMap[id])
  const branches = Object.keys(b)
    .filter(id => b[id].includes(0))
    .map(id => branchMap[id].loc)
  return [...new Set([...statements, ...branches].map(location => location.start.line))].sort(
    (left, right) => left - right,
  )
}

module.exports = { findUncoveredLines, runJest }
