// npm's `prepare` step. Builds the addon when another project installs this one from Git, but not on `npm install` here.
'use strict'

const { execFileSync } = require('node:child_process')
const { realpathSync } = require('node:fs')
const path = require('node:path')

const installingProject = realpathSync(process.env.npm_config_local_prefix ?? '.')
if (installingProject !== realpathSync(path.join(__dirname, '..'))) {
  execFileSync(process.execPath, [path.join(__dirname, 'build.js'), '--release'], { stdio: 'inherit' })
}
