// Starts headless Chromium, from CHROMIUM or else from PATH.
'use strict'

const { execSync } = require('node:child_process')
const { chromium } = require('playwright-core')

function launchChromium() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? execSync('command -v chromium', { encoding: 'utf8' }).trim(),
  })
}

module.exports = { launchChromium }
