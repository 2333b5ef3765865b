// The table of modules, and traversals of it.

/** @import { Client, Definition, ModuleRecord } from './types.js' */

/** @type {Client | undefined} */
export const client = /** @type {any} */ (globalThis).__rbundle_client__

/** @type {Map<string, ModuleRecord>} */
export const recordsById = new Map()

/** @type {ModuleRecord[]} The entries, and then the targets of `import()` in the order of their first calls. */
export const rootRecords = []

/** @param {string} id */
export function getRecord(id) {
  let record = recordsById.get(id)
  if (!record) recordsById.set(id, (record = { id, importers: new Set(), isEntry: false, wasUpdated: false, data: {} }))
  return record
}

/** A pack never replaces a definition, which may have come from a later update. @param {Definition[]} pack */
export function addDefinitions(pack) {
  for (const definition of pack) getRecord(definition.id).definition ??= definition
}

/** @param {ModuleRecord} record */
export const isExternal = record => record.id[0] === ':'

/** Whether the module has been linked and not pruned since. @param {ModuleRecord} record */
export const isInUse = record => Boolean(record.instance ?? record.disposedInstance)

/**
 * Lists in depth-first post-order the modules that `roots` reach.
 * @param {Iterable<ModuleRecord>} roots
 * @param {string} kinds The kinds of import to follow.
 * @param {(record: ModuleRecord) => unknown} shouldVisit
 */
export function collectRecords(roots, kinds, shouldVisit) {
  /** @type {ModuleRecord[]} */
  const order = []
  const visited = new Set()
  /** @type {{ record: ModuleRecord, nextIndex: number }[]} */
  const stack = []
  /** @param {ModuleRecord} record */
  function enterRecord(record) {
    if (visited.has(record) || !shouldVisit(record)) return
    visited.add(record)
    stack.push({ record, nextIndex: 0 })
  }
  for (const root of roots) {
    enterRecord(root)
    while (stack.length > 0) {
      const frame = stack[stack.length - 1]
      const { definition } = frame.record
      const index = frame.nextIndex++
      if (!definition || index >= definition.imports.length) {
        order.push(frame.record)
        stack.pop()
      } else if (kinds.includes(definition.kinds[index])) {
        enterRecord(getRecord(definition.imports[index]))
      }
    }
  }
  return order
}
