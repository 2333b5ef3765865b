// Decides whether two outputs are the same JS or CSS, printed differently.
'use strict'
const { requireDependency } = require('../lib/cache')

// Text that reprinting would erase but that some option controls. It must match on both sides.
const MARKERS = [
  /(?<=[@#])__(?:PURE|KEY|NO_SIDE_EFFECTS)__/g, // annotations
  /sourceMappingURL=\S+/g,
  /(?<=\/[/*]\W*)(?:banner|footer)/gi, // the comments that the tests use for these options
  /<\/(?:script|style)/gi, // inline-script and inline-style escaping
  /[^\0-\x7f]/gu, // charset
]
const ES_VERSIONS = [5, 2015, 2016, 2017, 2018, 2019, 2020, 2021, 2022, 2023, 2024, 2025]

// Whitespace only: no syntax minification, renaming, lowering or tree shaking. Null if invalid.
function reprintCode(text, loader) {
  const options = { loader, jsx: 'preserve', minifyWhitespace: true, legalComments: 'inline', logLevel: 'silent' }
  try {
    const { code, warnings } = requireDependency('esbuild').transformSync(text, options)
    return loader === 'css' && warnings.length ? null : code // CSS syntax errors are warnings.
  } catch (error) {
    if (!error.errors) throw error
    return null
  }
}

// The oldest edition of the language that accepts the text.
function detectEdition(text) {
  const { parse } = requireDependency('acorn')
  const canParse = (ecmaVersion, sourceType) => {
    try {
      return parse(text, { ecmaVersion, sourceType, allowReturnOutsideFunction: true })
    } catch {
      return false
    }
  }
  return ES_VERSIONS.find(version => canParse(version, 'script') || canParse(version, 'module')) ?? Infinity
}

const extractMarkers = text => JSON.stringify(MARKERS.map(pattern => text.match(pattern)))
const countWhitespace = text => text.trim().replace(/\S/g, '').length

function isEquivalent(actual, expected) {
  // Messages, paths and names can happen to parse as code, so only whole outputs qualify.
  if (!/[;}]/.test(expected) || !expected.endsWith('\n')) return false
  if (extractMarkers(actual) !== extractMarkers(expected)) return false
  for (const loader of ['jsx', 'css']) {
    const canonical = reprintCode(expected, loader)
    if (canonical === null) continue
    if (reprintCode(actual, loader) !== canonical) return false
    const isMinified = text => countWhitespace(text) <= countWhitespace(canonical)
    if (isMinified(expected) && !isMinified(actual)) return false
    return loader === 'css' || detectEdition(actual) <= detectEdition(expected)
  }
  return false
}

module.exports = { isEquivalent }
