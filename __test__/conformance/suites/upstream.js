// Loads an upstream test script into the worker's directory without running its driver.
'use strict'
const fs = require('node:fs')
const path = require('node:path')
const { config } = require('../lib/worker')

const readUpstreamScript = file => fs.readFileSync(path.join(config.upstream, 'scripts', file), 'utf8')

// A replacement that must apply, so a change upstream cannot silently weaken a check.
function patchSource(source, pattern, replacement) {
  if (source.search(pattern) < 0) throw new Error(`Unsupported upstream version: nothing matches ${pattern}`)
  return source.replace(pattern, replacement)
}

// `wrap` replaces top-level functions by name, `edit` rewrites the source, which can use `hooks`.
// Line numbers are preserved. Returns a function that evaluates an expression in the script's scope.
function loadUpstreamScript(file, { wrap = {}, hooks = {}, edit = source => source } = {}) {
  const shim = `require(${JSON.stringify(require.resolve('./shim'))})`
  const wrappers = Object.keys(wrap)
    .map(name => `${name} = hooks.wrap.${name}(${name});`)
    .join('')
  let source = edit(readUpstreamScript(file))
  source = patchSource(source, /require\('\.\/esbuild(\.js)?'\)/, () => shim)
  source = patchSource(source, /^main\(\).*$/m, '')
  source = source.replace(/(?<=^const assert = ).*/m, () => `${shim}.assert`)

  const target = path.resolve('scripts', file)
  fs.writeFileSync(target, `module.exports = hooks => {${wrappers}${source}\nreturn code => eval(code) }`)
  return require(target)({ ...hooks, wrap })
}

// Where the function that calls this was itself called from, as "file:line".
const getCallSite = () => /([\w.-]+:\d+):\d+\)?$/.exec(new Error().stack.split('\n')[3])[1]

// For upstream helpers that log failures instead of throwing: throws unless `succeeded(result)`.
async function throwLogged(run, succeeded) {
  const { error } = console
  const logged = []
  console.error = message => logged.push(String(message))
  try {
    if (succeeded(await run())) return
  } finally {
    console.error = error
  }
  const message = logged.find(line => line.startsWith('❌')) ?? 'failed without a message'
  throw new Error(message.replace(/^❌ (test failed: |\[.*?\] )?/, ''))
}

module.exports = { getCallSite, loadUpstreamScript, patchSource, readUpstreamScript, throwLogged }
