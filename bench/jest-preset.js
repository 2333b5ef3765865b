// Times the suite of jest-app.js under `preset: 'rbundle'` and under @swc/jest. It needs a release build.
//
//   node bench/jest-preset.js [--runs 3] [--only regexp]
'use strict'

const { execFileSync } = require('node:child_process')
const fs = require('node:fs')
const path = require('node:path')
const { parseArgs } = require('node:util')
const { PACKAGES, SUITES } = require('./jest-app.js')
const { compareRuns, installPackages, writeFiles } = require('./support.js')

const { values: flags } = parseArgs({
  options: { runs: { type: 'string', default: '3' }, only: { type: 'string', default: '' } },
})
const SWC_OPTIONS = {
  jsc: {
    target: 'es2022',
    parser: { syntax: 'typescript', tsx: true },
    transform: { react: { runtime: 'automatic' } },
  },
}
const CONFIGS = {
  preset: { preset: 'rbundle' },
  '@swc/jest': { transform: { '\\.tsx?$': ['@swc/jest', SWC_OPTIONS] } },
}

const directory = installPackages('rbundle-bench-jest', PACKAGES)
const linkPath = path.join(directory, 'node_modules', 'rbundle')
fs.rmSync(linkPath, { force: true })
fs.symlinkSync(path.join(__dirname, '..'), linkPath, 'junction')

/** @type {(suiteName: string, toolName: keyof CONFIGS, isCold: boolean) => () => number} */
const createRun = (suiteName, toolName, isCold) => () => {
  const cacheDirectory = path.join(directory, 'cache', toolName)
  if (isCold) fs.rmSync(cacheDirectory, { recursive: true, force: true })
  const config = { ...CONFIGS[toolName], ...SUITES[suiteName].config, roots: [suiteName], cacheDirectory }
  const args = ['node_modules/jest/bin/jest.js', '--no-watchman', '--config', JSON.stringify(config)]
  const startTime = performance.now()
  execFileSync(process.execPath, args, { cwd: directory, stdio: 'pipe' })
  return performance.now() - startTime
}

for (const [suiteName, { generateFiles }] of Object.entries(SUITES)) {
  if (!new RegExp(flags.only).test(suiteName)) continue
  writeFiles(path.join(directory, suiteName), generateFiles())
  console.log(suiteName)
  const [presetCold, swcCold, presetWarm, swcWarm] = compareRuns(Number(flags.runs), {
    'preset, empty cache': createRun(suiteName, 'preset', true),
    '@swc/jest, empty cache': createRun(suiteName, '@swc/jest', true),
    'preset, warm cache': createRun(suiteName, 'preset', false),
    '@swc/jest, warm cache': createRun(suiteName, '@swc/jest', false),
  })
  console.log(
    `@swc/jest / preset: ${(swcCold / presetCold).toFixed(2)} empty, ${(swcWarm / presetWarm).toFixed(2)} warm\n`,
  )
}
