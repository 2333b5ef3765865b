// Finds the scripts of a page, or of a Vue, Svelte or Astro component.
'use strict'

/** @typedef {{ src: string } | { contents: string, loader: import('../../index.js').Loader }} Script */

// Comments and the other elements that hold plain text are matched too, so that tags inside them are passed over.
const ELEMENT =
  /<!--[^]*?(?:-->|$)|<(script|style|textarea|title)(?=[\s>])((?:"[^"]*"|'[^']*'|[^"'>])*)>?([^]*?)(?:<\/\1[\s>]|$)/gi
const ATTRIBUTE = /([^\s=/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?/g
const VALUE_IMPORT = /^[ \t]*import\s(?!type\s)(?:(?!\bimport\s)[\w$\s{},*])*?\bfrom\s*("[^"\n]*"|'[^'\n]*')/gm

/**
 * @param {string} markup
 * @param {boolean} isPage In a page, only `type="module"` makes a script a module.
 * @returns {Script[]}
 */
function findScripts(markup, isPage) {
  return [...markup.matchAll(ELEMENT)].flatMap(
    /** @returns {Script[]} */ ([, tag, attributes, contents]) => {
      if (tag?.toLowerCase() !== 'script') return []
      const { type, src, lang } = Object.fromEntries(
        [...attributes.matchAll(ATTRIBUTE)].map(([, name, ...values]) => [name.toLowerCase(), values.join('').trim()]),
      )
      if (type?.toLowerCase() !== 'module' && (isPage || type?.includes('json'))) return []
      if (src) return [{ src }]
      if (lang !== 'ts' && lang !== 'tsx') return [{ contents, loader: 'jsx' }]
      // TypeScript drops an import that only the component's template uses.
      const kept = [...contents.matchAll(VALUE_IMPORT)].map(([, quoted]) => `\nimport ${quoted}`)
      return [{ contents: contents + kept.join(''), loader: lang }]
    },
  )
}

module.exports = { findScripts }
