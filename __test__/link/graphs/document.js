// The part of a document that the chunks of an app use to load scripts and style sheets.
'use strict'

const fs = require('node:fs')
const { pathToFileURL } = require('node:url')

/** Loads the links of the page `file`. The class names in each style sheet are appended to `styles` in document order. */
function openDocument(file, styles) {
  const markup = fs.readFileSync(file, 'utf8')
  const resolveUrl = url => new URL(url, pathToFileURL(file)).href
  const links = []
  function appendChild(link) {
    links.push(link)
    if (link.rel !== 'stylesheet') return
    styles.push(...fs.readFileSync(new URL(link.href), 'utf8').match(/(?<=\.)s\d/g))
    setImmediate(() => link.onload?.())
  }
  for (const [, rel, href] of markup.matchAll(/<link rel="(\w+)" href="(.+?)"/g))
    appendChild({ rel, href: resolveUrl(href) })
  return {
    scriptUrl: resolveUrl(markup.match(/src="(.+?)"/)[1]),
    isPreloaded: url => links.some(link => String(link.href) === url),
    document: {
      head: { appendChild },
      createElement: () => ({}),
      querySelector: () => null,
      querySelectorAll: () => links.filter(link => link.rel === 'stylesheet'),
    },
  }
}

module.exports = { openDocument }
