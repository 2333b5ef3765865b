// `rbundle/prebundle`: turns the packages that an app imports into ES modules for a browser.
'use strict'

const { runPrebundle } = require('./run.js')

/** @type {typeof import('./types.js').prebundle} */
exports.prebundle = (options = {}) => runPrebundle(options)
