// Records where rbundle spends its time, for the compiler to optimise by. See docs/performance.md.
'use strict'

const { execFileSync, execSync } = require('node:child_process')
const fs = require('node:fs')
const os = require('node:os')
const path = require('node:path')

const { buildAddon, runRustc } = require('../scripts/cargo.js')
const { recordingFlags, storeProfile } = require('./profile.js')

const root = path.join(__dirname, '..')
const scratchDirectory = fs.mkdtempSync(path.join(os.tmpdir(), 'rbundle-training-'))
process.on('exit', () => fs.rmSync(scratchDirectory, { recursive: true, force: true }))
const [corpus, instrumented, counts] = ['corpus', 'rbundle', 'counts'].map(name => path.join(scratchDirectory, name))

// `rustup component add llvm-tools` installs it here.
const profdata = process.env.LLVM_PROFDATA ?? path.join(runRustc('--print', 'target-libdir'), '../bin/llvm-profdata')
execFileSync(profdata, ['--version'])

fs.cpSync(path.join(__dirname, 'package.json'), path.join(corpus, 'package.json'))
execSync('npm install --ignore-scripts --legacy-peer-deps --no-audit --no-fund', { cwd: corpus, stdio: 'inherit' })

const library = buildAddon({ release: true, rustflags: recordingFlags })
for (const name of ['index.js', 'package.json', 'lib']) {
  fs.cpSync(path.join(root, name), path.join(instrumented, name), { recursive: true })
}
fs.copyFileSync(library, path.join(instrumented, 'rbundle.node'))

// Threads would lose each other's counts.
const env = { ...process.env, LLVM_PROFILE_FILE: path.join(counts, '%m.profraw'), RAYON_NUM_THREADS: '1' }
execFileSync(process.execPath, [path.join(__dirname, 'workload.js'), instrumented, corpus], { env, stdio: 'inherit' })

const merged = path.join(scratchDirectory, 'merged.profdata')
execFileSync(profdata, ['merge', '--sparse', '--output', merged, counts])
storeProfile(fs.readFileSync(merged))
