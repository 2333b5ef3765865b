// Applies style sheets to the page, in the order that they have in a build.

import { collectRecords, isInUse, rootRecords } from './records.js'

/** @import { ModuleRecord } from './types.js' */

/** @type {any} Absent in a worker. */
const page = /** @type {any} */ (globalThis).document

/** @type {Map<ModuleRecord, any>} */
const styleElements = new Map()

/** @type {any} The node after the last of `styleElements`. Elements that the application appends later stay after it. */
let endMarker

/** A new element takes effect once `orderStyles` has been called. @type {(record: ModuleRecord, css: string) => void} */
export function setStyle(record, css) {
  if (!page) return
  let element = styleElements.get(record)
  if (!element) {
    element = page.createElement('style')
    element.setAttribute('data-module', record.id)
    styleElements.set(record, element)
  }
  element.textContent = css
}

/** @param {ModuleRecord} record */
export function removeStyle(record) {
  styleElements.get(record)?.remove()
  styleElements.delete(record)
}

export function orderStyles() {
  if (styleElements.size === 0) return
  if (!endMarker?.isConnected) endMarker = page.head.appendChild(page.createComment('end of style sheets'))
  let nextNode = endMarker
  for (const record of collectRecords(rootRecords, 'sSr', isInUse).reverse()) {
    const element = styleElements.get(record)
    if (!element) continue
    // Moving an element parses it again.
    if (element.nextSibling !== nextNode) nextNode.before(element)
    nextNode = element
  }
}

let linkVersion = 0

/** Loads the style sheet at `url` again. The old rules apply until the new ones have loaded. @param {string} url */
export async function reloadLinks(url) {
  if (!page) return
  const { href } = new URL(url, page.location.href)
  for (const link of page.querySelectorAll('link[rel~=stylesheet]')) {
    if (link.href.split(/[?#]/)[0] !== href) continue
    const replacement = link.cloneNode()
    replacement.href = `${href}?${Date.now()}-${++linkVersion}`
    await new Promise(resolve => {
      replacement.onload = replacement.onerror = resolve
      link.after(replacement)
      // A disabled style sheet is not fetched.
      if (link.disabled) resolve(undefined)
    })
    link.remove()
  }
}
