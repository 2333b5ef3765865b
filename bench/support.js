// What the benchmark scripts share: installing peers, writing inputs and comparing timings.
'use strict'

const { execFileSync } = require('node:child_process')
const fs = require('node:fs')
const os = require('node:os')
const path = require('node:path')

const CACHE_DIRECTORY = path.join(process.env.XDG_CACHE_HOME ?? path.join(os.homedir(), '.cache'), 'rbundle-checks')

/**
 * @param {string} directory
 * @param {Iterable<[name: string, text: string]>} files
 */
function writeFiles(directory, files) {
  for (const [name, text] of files) {
    fs.mkdirSync(path.dirname(path.join(directory, name)), { recursive: true })
    fs.writeFileSync(path.join(directory, name), text)
  }
}

/**
 * Installs `dependencies` in the cache directory `name`, and returns its path.
 * @param {string} name
 * @param {Record<string, string>} dependencies
 */
function installPackages(name, dependencies) {
  const directory = path.join(CACHE_DIRECTORY, name)
  writeFiles(directory, [['package.json', JSON.stringify({ name, private: true, dependencies })]])
  execFileSync('npm', ['install', '--silent', '--prefer-offline', '--no-audit'], { cwd: directory, stdio: 'inherit' })
  return directory
}

/** @param {number[]} values */
const getMedian = values => values.toSorted((a, b) => a - b)[values.length >> 1]

/**
 * Interleaves `runners`, so that drift affects all equally, and prints their median milliseconds.
 * @param {number} runCount
 * @param {Record<string, () => number>} runners
 */
function compareRuns(runCount, runners) {
  const rounds = Array.from({ length: runCount }, () => Object.values(runners).map(run => run()))
  return Object.keys(runners).map((name, index) => {
    const times = rounds.map(round => round[index]).sort((a, b) => a - b)
    const median = getMedian(times)
    console.log(
      `${name.padEnd(28)}${median.toFixed(0).padStart(7)} ms  (${times[0].toFixed(0)} to ${times[times.length - 1].toFixed(0)})`,
    )
    return median
  })
}

module.exports = { CACHE_DIRECTORY, compareRuns, getMedian, installPackages, writeFiles }
