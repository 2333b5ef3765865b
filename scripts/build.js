// Builds the addon and copies it to rbundle.node. With --release it is optimised by the stored profile.
// Other arguments go to Cargo.
'use strict'

const fs = require('node:fs')
const path = require('node:path')

const { getProfileFlags } = require('../pgo/profile.js')
const { buildAddon } = require('./cargo.js')

const release = process.argv.includes('--release')
const args = process.argv.slice(2).filter(arg => arg !== '--release')
const library = buildAddon({ release, rustflags: release ? getProfileFlags() : [], args })

// Overwriting a library in place would crash any process that has it loaded.
const addon = path.join(__dirname, '../rbundle.node')
fs.rmSync(addon, { force: true })
fs.copyFileSync(library, addon)

require('./build-helpers.js')
