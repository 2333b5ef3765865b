// Real npm packages for tests, kept out of the project's own dependencies.
'use strict'

const { execSync } = require('node:child_process')

/** Installs the locked dependencies of the package.json in `directory`. Quick when they are already installed. */
function installPackages(directory) {
  execSync('npm install --prefer-offline --no-audit --no-fund --ignore-scripts', { cwd: directory, stdio: 'pipe' })
}

module.exports = { installPackages }
