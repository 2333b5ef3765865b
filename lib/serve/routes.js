// The fallback for client-side routes, which `rbundle dev` and `rbundle preview` share.
'use strict'

const path = require('node:path')

/** @import { IncomingMessage } from 'node:http' */

/**
 * Lists the pages that can answer for `urlPath`, in order of precedence.
 * @type {(request: IncomingMessage, urlPath: string) => string[]}
 */
function listFallbackPages(request, urlPath) {
  // A missing script or image is a 404, not a page with the wrong media type.
  const isRoute = request.headers.accept?.includes('text/html') || !path.posix.basename(urlPath).includes('.')
  if (!isRoute) return []
  const pages = urlPath.endsWith('/') ? [] : [`${urlPath}.html`]
  for (let directory = urlPath; ; directory = path.posix.dirname(directory)) {
    pages.push(path.posix.join(directory, 'index.html'))
    if (directory === '/') return pages
  }
}

module.exports = { listFallbackPages }
