// Loads the native addon: a local build in the package directory, or else the package for this platform.
'use strict'

const { existsSync } = require('node:fs')
const { join } = require('node:path')

const packageDirectory = join(__dirname, '../..')
const localAddonPath = join(packageDirectory, 'rbundle.node')
const platform = `${process.platform}-${process.arch}`

/** napi-rs names platform packages with these suffixes. A package manager installs only the one that matches libc. */
const abiSuffixes = { linux: ['-gnu', '-musl'], win32: ['-msvc'] }[/** @type {string} */ (process.platform)] ?? ['']
const platformPackages = abiSuffixes.map(suffix => `rbundle-${platform}${suffix}`)

/** @returns {import('./native.js').Binding} */
function loadBinding() {
  const failures = []
  for (const candidate of existsSync(localAddonPath) ? [localAddonPath, ...platformPackages] : platformPackages) {
    try {
      const binding = require(candidate)
      const { version } = require('../../package.json')
      if (binding.VERSION === version) return binding
      failures.push(`${candidate}: its version is ${binding.VERSION}, not ${version}`)
    } catch (error) {
      const { code, message } = /** @type {NodeJS.ErrnoException} */ (error)
      failures.push(`${candidate}: ${code === 'MODULE_NOT_FOUND' ? 'not installed' : message}`)
    }
  }
  const hint = existsSync(join(packageDirectory, 'Cargo.toml'))
    ? `Run "npm run build" in ${packageDirectory}. It needs Rust, from https://rustup.rs.`
    : 'Install rbundle again on this machine, without --omit=optional; if that does not help, first remove node_modules and the lock file.\n' +
      'On a platform that has no package, install it from its Git repository, which compiles it with Rust.'
  throw new Error(`rbundle has no native addon for ${platform}.\n  ${failures.join('\n  ')}\n${hint}`)
}

module.exports = loadBinding()
