// Fetches the definitions that a page lacks, such as those behind `import()`, and imports external modules.

import { addDefinitions, collectRecords, isExternal } from './records.js'

/** @import { ModuleRecord } from './types.js' */

/** An edit between the requests for the manifest and for a pack can move a module to another pack. */
const MAX_MANIFEST_REQUESTS = 3

let manifestRequestCount = 0

/** @returns {Promise<Map<string, string[]>>} For each module id, the URLs of the packs of its group. */
async function fetchManifest() {
  /** @type {{ default: { urls: string[], ids: string[] }[] }} */
  const { default: groups } = await import(`./rbundle-manifest.js?${++manifestRequestCount}`)
  return new Map(groups.flatMap(({ urls, ids }) => ids.map(id => /** @type {const} */ ([id, urls]))))
}

/** @param {ModuleRecord} record */
async function importExternal(record) {
  const [specifier, options] = JSON.parse(record.id.slice(1))
  record.externalNamespace = await import(specifier, options)
}

/** @param {string} url */
async function importPack(url) {
  addDefinitions((await import(url)).default)
}

/** Resolves when `roots` can be linked, and so can every module that they may `require`. @param {ModuleRecord[]} roots */
export async function loadModules(roots) {
  /** @type {Map<string, string[]> | undefined} */
  let manifest
  const importedUrls = new Set()
  let requestCount = 0
  for (;;) {
    const unlinked = collectRecords(roots, 'sSr', record => !record.instance)
    const missing = unlinked.filter(record => !record.definition && !record.externalNamespace)
    if (missing.length === 0) return
    await Promise.all(missing.filter(isExternal).map(importExternal))
    const ids = missing.filter(record => !isExternal(record)).map(record => record.id)
    const urls = new Set(ids.flatMap(id => manifest?.get(id) ?? [])).difference(importedUrls)
    if (ids.length > 0 && urls.size === 0) {
      if (++requestCount > MAX_MANIFEST_REQUESTS) throw new Error(`The server has no module "${ids[0]}"`)
      manifest = await fetchManifest()
    }
    for (const url of urls) importedUrls.add(url)
    await Promise.all(Array.from(urls, importPack))
  }
}
