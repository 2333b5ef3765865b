// Loads the packages and the JSON files of the user's project.
'use strict'

const fs = require('node:fs')
const { createRequire } = require('node:module')

/** A problem with the project's setup. Unlike an exception from a package, its stack trace is of no use. */
class SetupError extends Error {}

/**
 * Requires the first of `packageNames` that is installed.
 * @param {string[]} packageNames
 * @param {string[]} importerPaths The files to resolve from, in order.
 * @param {string} purpose Starts the error message.
 */
function requireProjectPackage(packageNames, importerPaths, purpose) {
  for (const importerPath of importerPaths) {
    const requireFromImporter = createRequire(importerPath)
    for (const packageName of packageNames) {
      try {
        requireFromImporter.resolve(packageName)
      } catch (error) {
        if (/** @type {NodeJS.ErrnoException} */ (error).code === 'MODULE_NOT_FOUND') continue
        throw error
      }
      return requireFromImporter(packageName)
    }
  }
  const packageName = packageNames.at(-1)
  throw new SetupError(`${purpose} requires the package "${packageName}". Run "npm install --save-dev ${packageName}".`)
}

/** @param {string} filePath */
const readJson = filePath => JSON.parse(new TextDecoder().decode(fs.readFileSync(filePath)))

module.exports = { SetupError, readJson, requireProjectPackage }
