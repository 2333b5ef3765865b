// Everything written to disk: installed dependencies, upstream checkouts, scratch space.
'use strict'
const { execFileSync } = require('node:child_process')
const { createHash } = require('node:crypto')
const { createRequire } = require('node:module')
const fs = require('node:fs')
const os = require('node:os')
const path = require('node:path')

const cacheHome = process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache')
const root = path.resolve(cacheHome, 'rbundle-checks', 'conformance')

const computeDigest = text => createHash('sha256').update(text).digest('hex').slice(0, 10)
const removeDirectory = directory => fs.rmSync(directory, { recursive: true, force: true, maxRetries: 3 })

// Fills a cache entry once. The final rename makes concurrent first runs safe.
function ensureCacheEntry(name, populate) {
  const directory = path.join(root, name)
  if (fs.existsSync(directory)) return directory
  fs.mkdirSync(root, { recursive: true })
  const staging = fs.mkdtempSync(`${directory}.tmp-`)
  try {
    populate(staging)
    fs.renameSync(staging, directory)
  } catch (error) {
    removeDirectory(staging)
    if (!fs.existsSync(directory)) throw error
  }
  return directory
}

// Returns the directory in which this directory's package.json is installed.
function installDependencies() {
  const manifest = fs.readFileSync(path.join(__dirname, '..', 'package.json'), 'utf8')
  return ensureCacheEntry(`deps-${computeDigest(manifest + process.platform + process.arch)}`, cwd => {
    console.error('Installing dependencies (first use only)')
    fs.writeFileSync(path.join(cwd, 'package.json'), manifest)
    const flags = ['--include=dev', '--include=optional', '--ignore-scripts', '--no-audit', '--no-fund']
    execFileSync('npm', ['install', ...flags], { cwd, stdio: ['ignore', 'ignore', 'inherit'] })
  })
}

const requireDependency = name => createRequire(path.join(installDependencies(), 'package.json'))(name)

// Returns a directory holding `paths`: the work tree itself, or an export of a bare repository's HEAD.
function exportRepository(repository, paths) {
  if (paths.every(file => fs.existsSync(path.join(repository, file)))) return repository
  const git = (...args) => execFileSync('git', [`--git-dir=${repository}`, ...args], { encoding: 'utf8' })
  const commit = git('rev-parse', 'HEAD').trim()
  return ensureCacheEntry(`repo-${commit.slice(0, 10)}-${computeDigest(paths.join())}`, directory => {
    const archive = path.join(directory, 'export.tar')
    git('archive', '--output', archive, commit, ...paths)
    execFileSync('tar', ['-xf', archive, '-C', directory])
    fs.rmSync(archive)
  })
}

// A temporary directory that is removed when this process ends.
function createScratchDirectory() {
  const directory = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'rbundle-conformance-')))
  process.on('exit', () => removeDirectory(directory))
  return directory
}

module.exports = { exportRepository, requireDependency, installDependencies, computeDigest, createScratchDirectory }
