// The suites in jest/suites, written for ts-jest and babel-jest, under `rbundle/jest` in one run of a real Jest.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { findUncoveredLines, runJest } = require('./run.js')
const { createConsumer } = require('../support/consumer.js')

const SUITES_DIRECTORY = path.join(__dirname, 'suites')

let app, report

beforeAll(() => {
  const createProject = (directory, options) => ({
    testMatch: [`<rootDir>/${directory}/*.test.*`],
    transform: { '\\.(ts|jsx)$': ['rbundle/jest', options] },
  })
  const projects = [createProject('!(ts-jest)', {}), createProject('ts-jest', { compatibility: 'ts-jest' })]
  app = createConsumer({ packages: ['core-js'], files: { 'package.json': JSON.stringify({ jest: { projects } }) } })
  fs.cpSync(SUITES_DIRECTORY, app.directory, { recursive: true })
  report = runJest(app, ['--coverage', '--coverageReporters=json', '--collectCoverageFrom=coverage-*/source.ts'])
})

test.each(fs.globSync('*/*.test.*', { cwd: SUITES_DIRECTORY }))('%s passes', file => {
  expect(report.testResults.find(result => result.name === app.resolvePath(file))).toMatchObject({
    message: '',
    status: 'passed',
  })
})

test.each([
  ['coverage-ignore', [4]],
  ['coverage-helpers', []],
  ['coverage-unloaded', [2, 3]],
])('%s has the uncovered lines %j', (directory, expectedLines) => {
  expect(findUncoveredLines(report, app.resolvePath(`${directory}/source.ts`))).toEqual(expectedLines)
})
