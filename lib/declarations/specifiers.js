// Finds and replaces the paths by which a declaration file refers to other files.
'use strict'

const STRING = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`

/** Declarations have no regular expressions, so only comments, strings and templates can hide a keyword. */
const TOKEN_PATTERN = new RegExp(
  [
    String.raw`^(?<referencePrefix>///\s*<reference\s+path\s*=\s*)(?<referenceLiteral>${STRING})`,
    String.raw`//.*|/\*[^]*?\*/`,
    String.raw`^(?<barePrefix>import\s*)(?<bareLiteral>${STRING})(?<bareSuffix>\s*(?:with\s*\{[^}]*\})?;?\r?\n?)`,
    String.raw`(?<![\w$.])(?<prefix>(?:from|module)\s*|(?:import|require)\s*\(\s*)(?<literal>${STRING})`,
    // The text of a template type. Its substitutions are scanned as code.
    String.raw`\x60(?:\\.|\$\{[^}'"]*\}|\$(?!\{)|[^\x60\\$])*\x60`,
    STRING,
  ].join('|'),
  'gm',
)

/**
 * @typedef {object} Specifier
 * @property {string} path
 * @property {'import' | 'bare-import' | 'reference'} kind A `reference` is a triple-slash directive.
 */

/**
 * Calls `getReplacement` for each specifier of `text`. It returns the new path, `undefined` to keep the path, or
 * `null` to remove a bare import.
 * @param {string} text
 * @param {(specifier: Specifier) => string | null | undefined} getReplacement
 */
function replaceSpecifiers(text, getReplacement) {
  return text.replace(TOKEN_PATTERN, (token, ...args) => {
    const groups = args.at(-1)
    const literal = groups.literal ?? groups.bareLiteral ?? groups.referenceLiteral
    if (!literal) return token
    const kind = groups.literal ? 'import' : groups.bareLiteral ? 'bare-import' : 'reference'
    const replacement = getReplacement({ path: decodeLiteral(literal), kind })
    if (replacement === undefined) return token
    if (replacement === null) return ''
    const prefix = groups.prefix ?? groups.barePrefix ?? groups.referencePrefix
    return prefix + JSON.stringify(replacement) + (groups.bareSuffix ?? '')
  })
}

/** @param {string} literal The compiler escapes non-ASCII characters in the specifiers that it generates. */
function decodeLiteral(literal) {
  return literal
    .slice(1, -1)
    .replace(/\\(?:u([\da-f]{4})|(.))/gi, (_, hex, character) => character ?? String.fromCharCode(parseInt(hex, 16)))
}

/** @param {string} text */
function listSpecifiers(text) {
  /** @type {Specifier[]} */
  const specifiers = []
  replaceSpecifiers(text, specifier => void specifiers.push(specifier))
  return specifiers
}

module.exports = { listSpecifiers, replaceSpecifiers }
