// The stored profiles. Symbol names depend on the target, so each target has its own profile.
'use strict'

const { createHash } = require('node:crypto')
const fs = require('node:fs')
const path = require('node:path')
const { brotliCompressSync, brotliDecompressSync } = require('node:zlib')

const { getHostTuple } = require('../scripts/cargo.js')

const getProfilePath = () => path.join(__dirname, `${getHostTuple()}.profdata.br`)

// These change what is inlined before the counters are placed, so recording and using a profile both need them.
const codegenFlags = [
  // Tests in order of frequency are predicted better than an indirect jump, above all in a virtual machine.
  '-Cjump-tables=no',
  // With the default, hot functions grow to hundreds of kilobytes, and get no faster.
  '-Cllvm-args=-hot-callsite-threshold=600',
  // Lays blocks out for the instruction cache.
  '-Cllvm-args=-enable-ext-tsp-block-placement',
]

const recordingFlags = ['-Cprofile-generate', ...codegenFlags]

/** @param {Buffer} profile */
function storeProfile(profile) {
  fs.writeFileSync(getProfilePath(), brotliCompressSync(profile))
}

/** @returns {string[]} The flags that make rustc use this target's profile, if there is one. */
function getProfileFlags() {
  if (!fs.existsSync(getProfilePath())) return []
  const compressed = fs.readFileSync(getProfilePath())
  // Cargo builds again when the flags change, so the name changes with the contents, and only then.
  const decompressedPath = path.join(
    __dirname,
    '../target',
    `${createHash('sha256').update(compressed).digest('hex').slice(0, 16)}.profdata`,
  )
  if (!fs.existsSync(decompressedPath)) {
    fs.mkdirSync(path.dirname(decompressedPath), { recursive: true })
    fs.writeFileSync(decompressedPath, brotliDecompressSync(compressed))
  }
  return [`-Cprofile-use=${decompressedPath}`, ...codegenFlags]
}

module.exports = { getProfileFlags, recordingFlags, storeProfile }
