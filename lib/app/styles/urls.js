// Rewrites the relative URLs that a partial or an inlined `@import` contributes to another style sheet.
'use strict'

const fs = require('node:fs')
const path = require('node:path')

/** Matches comments and strings too, so that a `url(` inside one is skipped. */
const TOKEN_PATTERN =
  /\/\*.*?(?:\*\/|$)|(?<![\w-])url\(\s*(?<unquoted>[^\s"')]+)\s*\)|(?<quote>["'])(?<quoted>(?:\\.|(?!\k<quote>)[^\\\n])*)\k<quote>|(?<functionName>(?<![\w-])[\w-]*)\(|\)/gis
const URL_FUNCTION_PATTERN = /^(url|(-webkit-)?image-set)$/i

/** Empty, or starts with a scheme, `/` or `#`. */
const NON_RELATIVE_URL_PATTERN = /^([a-z][a-z\d+.-]*:|[/#]|$)/i

/**
 * Returns `url` relative to `targetDirectory`, from the first of `baseDirectories` in which it names a file.
 * @type {(url: string, baseDirectories: string[], targetDirectory: string) => string}
 */
function rebaseUrl(url, baseDirectories, targetDirectory) {
  const [urlPath] = url.split(/[?#]/)
  const names = [urlPath, require('node:querystring').unescape(urlPath)]
  const baseDirectory = baseDirectories.find(directory => names.some(name => fs.existsSync(path.join(directory, name))))
  if (!baseDirectory || baseDirectory === targetDirectory) return url
  const prefix = path.relative(targetDirectory, baseDirectory).replaceAll(path.sep, '/')
  return `./${prefix.replace(/["'\n]/g, character => `\\${character.charCodeAt(0).toString(16)} `)}/${url}`
}

/**
 * Makes the URLs of `css` relative to `targetDirectory`. A URL that names no file is left for the resolver.
 * @param {string} css
 * @param {string} targetDirectory
 * @param {(offset: number) => string[]} getBaseDirectories Called with increasing offsets in `css`.
 */
function rebaseUrls(css, targetDirectory, getBaseDirectories) {
  /** @type {string[]} */
  const openFunctions = []
  return css.replace(TOKEN_PATTERN, (token, ...rest) => {
    const [offset, , { unquoted, quote = '"', quoted, functionName }] = rest.slice(-3)
    if (functionName !== undefined) openFunctions.push(functionName)
    if (token === ')') openFunctions.pop()
    const url = unquoted ?? (URL_FUNCTION_PATTERN.test(openFunctions.at(-1) ?? '') ? quoted : undefined)
    if (url === undefined || NON_RELATIVE_URL_PATTERN.test(url)) return token
    const rebasedUrl = rebaseUrl(url, getBaseDirectories(offset), targetDirectory)
    if (rebasedUrl === url) return token
    return unquoted ? `url("${rebasedUrl}")` : quote + rebasedUrl + quote
  })
}

module.exports = { NON_RELATIVE_URL_PATTERN, rebaseUrls }
