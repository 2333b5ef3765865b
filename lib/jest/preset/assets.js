// A Jest transformer for style sheets and assets, whose contents a test cannot observe.
'use strict'

const path = require('node:path')
const { ASSET_EXTENSIONS, STYLE_EXTENSIONS } = require('../../app/extensions.js')
const { createAlternation } = require('../../prebundle/specifiers.js')

const ASSET_FILTER = new RegExp(`${createAlternation([...ASSET_EXTENSIONS, ...STYLE_EXTENSIONS])}$`)

/** Each class name maps to itself. `__esModule` is absent, so the default import is the proxy. */
const CLASS_NAME_PROXY = `new Proxy({}, {
  get: (target, name) => (typeof name === 'string' && name !== '__esModule' && !(name in target) ? name : target[name]),
})`

/** @param {string} file */
function generateExportsExpression(file) {
  if (!STYLE_EXTENSIONS.includes(path.extname(file))) return JSON.stringify(path.basename(file))
  return /\.module\.\w+$/.test(file) ? CLASS_NAME_PROXY : '{}'
}

/** @param {string} file */
const generateAssetModule = file => `module.exports = ${generateExportsExpression(file)}`

module.exports = {
  ASSET_FILTER,
  generateAssetModule,
  /** @type {(source: string, file: string) => { code: string }} */
  process: (_source, file) => ({ code: generateAssetModule(file) }),
}
