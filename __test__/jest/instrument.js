// Instruments a source with rbundle and with Istanbul, the reference, and makes their coverage comparable.
'use strict'

const { createInstrumenter, readInitialCoverage } = require('istanbul-lib-instrument')
const rbundle = require('../../index.js')

const PARSER_PLUGINS = {
  jsx: ['jsx'],
  ts: ['typescript', 'decorators-legacy'],
  tsx: ['jsx', 'typescript', 'decorators-legacy'],
}

function instrumentWithIstanbul(source, loader) {
  const instrumenter = createInstrumenter({ esModules: true, parserPlugins: PARSER_PLUGINS[loader] })
  const code = instrumenter.instrumentSync(source, '/source')
  return { code, coverage: instrumenter.lastFileCoverage() }
}

function instrumentWithRbundle(source, loader, options) {
  const { code } = rbundle.transformSync(source, {
    loader,
    format: 'cjs',
    jest: { coverage: true },
    sourcefile: '/source',
    logLevel: 'silent',
    tsconfigRaw: { compilerOptions: { experimentalDecorators: true, emitDecoratorMetadata: true } },
    ...options,
  })
  return { code, coverage: readInitialCoverage(code)?.coverageData }
}

const formatLocation = ({ start, end }) => `${start.line}:${start.column}-${end.line}:${end.column}`

/** Returns one line for each counter, with its location and count. The lines are sorted, since ids are arbitrary. */
function listCounters({ statementMap = {}, fnMap = {}, branchMap = {}, s, f, b } = {}) {
  return [
    ...Object.entries(statementMap).map(([id, location]) => `statement ${formatLocation(location)} = ${s[id]}`),
    ...Object.entries(fnMap).map(
      ([id, { name, decl, loc }]) =>
        `function ${name.replace(/_\d+\)/, ')')} ${formatLocation(decl)} ${formatLocation(loc)} = ${f[id]}`,
    ),
    ...Object.entries(branchMap).map(
      ([id, { type, loc, locations }]) =>
        `${type} ${formatLocation(loc)} [${locations.map(formatLocation)}] = ${b[id]}`,
    ),
  ].sort()
}

module.exports = { instrumentWithIstanbul, instrumentWithRbundle, listCounters }
