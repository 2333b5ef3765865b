// Runs each directory under cases/: builds it as its case.json says, checks the result, and compares the output with
// its snapshot.txt. support/cases/config.js lists the keys of case.json. UPDATE_SNAPSHOTS=1 rewrites the snapshots.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { createBuildRunner } = require('./support/cases/build-runner.js')
const { readCaseConfig } = require('./support/cases/config.js')
const { expectSnapshot, formatSnapshot } = require('./support/cases/snapshot.js')
const { createTransformRunner } = require('./support/cases/transform-runner.js')

const CASES_DIRECTORY = path.join(__dirname, 'cases')
const CASE_NAMES = fs.globSync('*/*/case.json', { cwd: CASES_DIRECTORY }).map(path.dirname).sort()

/** Builds and runs one variant of a case, and returns its `errors`, `warnings` and `outputs`. */
async function checkVariant(config, runner, options, expectedStdout) {
  const result = await runner.build(options)
  expect(result.errors).toMatchObject(config.errors ?? [])
  if (config.warnings) expect(result.warnings).toMatchObject(config.warnings)
  const outputText = result.outputs.map(output => output.contents).join('\n')
  for (const text of config.outputContains ?? []) expect(outputText).toContain(text)
  for (const text of config.outputOmits ?? []) expect(outputText).not.toContain(text)
  if (expectedStdout !== undefined) expect(await runner.runOutputs(result.outputs, options)).toBe(expectedStdout)
  return result
}

test.concurrent.each(CASE_NAMES)('%s', async name => {
  const directory = path.join(CASES_DIRECTORY, name)
  const config = readCaseConfig(directory)
  const runner = config.transform ? createTransformRunner(directory, config) : createBuildRunner(directory, config)

  const referenceStdout = config.reference ? await runner.runReference() : undefined
  expect(referenceStdout).not.toBe('')
  if (config.reference && config.stdout !== undefined) expect(referenceStdout).toBe(config.stdout)

  const results = []
  for (const variant of config.variants) {
    try {
      results.push(
        await checkVariant(config, runner, { ...config.options, ...variant }, config.stdout ?? referenceStdout),
      )
    } catch (error) {
      throw new Error(`The variant ${JSON.stringify(variant)} failed`, { cause: error })
    }
  }
  if (config.snapshot !== false) expectSnapshot(directory, formatSnapshot(results[0], referenceStdout))
})
