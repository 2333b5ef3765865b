// Applies updates: finds the modules that accept them, runs the outdated modules again and prunes the unused ones.

import { evaluateInstance, getAcceptors, getInstance, linkModules } from './evaluation.js'
import { loadModules } from './loading.js'
import { client, collectRecords, getRecord, isInUse, recordsById, rootRecords } from './records.js'
import { orderStyles, reloadLinks, removeStyle, setStyle } from './styles.js'

/** @import { Acceptor, Definition, ModuleRecord, Namespace } from './types.js' */

/**
 * @typedef {object} Propagation
 * @property {Set<ModuleRecord>} outdated The modules to run again.
 * @property {{ owner: ModuleRecord, accepted: ModuleRecord, acceptor: Acceptor }[]} boundaries
 * @property {ModuleRecord} [deadEnd] An entry point that the update reaches without being accepted.
 */

/** @type {Set<ModuleRecord>} The modules that have called `invalidate`, whose importers have not been updated yet. */
const invalidatedRecords = new Set()

/** @type {Promise<unknown>} */
let lastTask = Promise.resolve()

/** Runs `task` after all earlier ones have settled. @param {() => Promise<void>} task */
function enqueueTask(task) {
  const result = lastTask.then(task)
  lastTask = result.catch(() => {})
  return result
}

/**
 * @param {ModuleRecord[]} changed
 * @param {ModuleRecord[]} invalidated These stay as they are, but their importers are outdated.
 * @returns {Propagation}
 */
function propagateUpdate(changed, invalidated) {
  /** @type {Propagation} */
  const result = { outdated: new Set(changed), boundaries: [] }
  /** @type {(owner: ModuleRecord, accepted: ModuleRecord) => boolean} Returns whether `owner` accepts `accepted`. */
  function addBoundaries(owner, accepted) {
    const acceptors = owner.instance
      ? getAcceptors(owner.instance).filter(({ records }) => records.includes(accepted))
      : []
    for (const acceptor of acceptors) result.boundaries.push({ owner, accepted, acceptor })
    return acceptors.length > 0
  }
  /** @param {ModuleRecord} record */
  function visitImporters(record) {
    if (record.isEntry) result.deadEnd = record
    for (const importer of record.importers) {
      if (importer === record || !addBoundaries(importer, record)) result.outdated.add(importer)
    }
  }
  invalidated.forEach(visitImporters)
  for (const record of result.outdated) if (!addBoundaries(record, record)) visitImporters(record)
  // A module that runs again imports the new versions of its dependencies by itself.
  result.boundaries = result.boundaries.filter(
    ({ owner, accepted }) => owner === accepted || !result.outdated.has(owner),
  )
  return result
}

/** @type {(action: () => unknown, errors: unknown[]) => Promise<void>} One failure must not stop an update halfway. */
async function collectError(action, errors) {
  try {
    await action()
  } catch (error) {
    errors.push(error)
  }
}

/** @type {(record: ModuleRecord, errors: unknown[]) => Promise<void>} */
async function disposeInstance(record, errors) {
  const { instance } = record
  if (!instance) return
  for (const callback of instance.hot?.disposeCallbacks ?? []) await collectError(() => callback(record.data), errors)
  for (const [event, listener] of instance.hot?.listeners ?? []) client?.off(event, listener)
  for (const target of instance.targets) target.importers.delete(record)
  record.disposedInstance = instance
  record.instance = undefined
}

/** @type {(propagation: Propagation, errors: unknown[]) => Promise<void>} */
async function replaceModules({ outdated, boundaries }, errors) {
  const acceptedRecords = [...new Set(boundaries.map(({ accepted }) => accepted))]
  // Loading comes first, so that a failed request leaves the running modules intact.
  await loadModules([...outdated].flatMap(({ definition }) => listEagerImports(/** @type {Definition} */ (definition))))
  for (const record of outdated) {
    record.wasUpdated = true
    await disposeInstance(record, errors)
  }
  await linkModules(acceptedRecords)
  /** @type {Map<ModuleRecord | undefined, Namespace>} */
  const namespaces = new Map()
  for (const record of acceptedRecords) {
    const instance = getInstance(record)
    await collectError(
      async () => namespaces.set(record, (await evaluateInstance(instance, instance)).namespace),
      errors,
    )
  }
  for (const { records, callback } of new Set(boundaries.map(({ acceptor }) => acceptor))) {
    await collectError(() => callback(records.map(record => namespaces.get(record))), errors)
  }
}

/** @param {Definition} definition */
const listEagerImports = ({ imports, kinds }) =>
  imports.filter((_, index) => 'sSr'.includes(kinds[index])).map(getRecord)

/** @param {unknown[]} errors */
async function pruneModules(errors) {
  const entries = rootRecords.filter(record => record.isEntry)
  const reachable = new Set(collectRecords(entries, 'sSrdD', isInUse))
  const unused = [...recordsById.values()].filter(record => isInUse(record) && !reachable.has(record))
  if (unused.length === 0) return
  client?.emit('vite:beforePrune', { type: 'prune', paths: unused.map(({ id }) => `/${id}`) })
  for (const record of unused) {
    await disposeInstance(record, errors)
    for (const callback of record.disposedInstance?.hot?.pruneCallbacks ?? []) {
      await collectError(() => callback(record.data), errors)
    }
    record.disposedInstance = undefined
    removeStyle(record)
  }
}

/**
 * Returns false if the page reloads.
 * @param {ModuleRecord[]} changed
 * @param {ModuleRecord[]} invalidated
 * @param {Definition[]} stylesheets Those whose rules have changed.
 * @param {unknown[]} errors
 */
async function runUpdate(changed, invalidated, stylesheets, errors) {
  const propagation = propagateUpdate(changed, invalidated)
  if (propagation.deadEnd) {
    client?.reload(`No module accepts the update of ${(changed[0] ?? invalidated[0]).id}`)
    return false
  }
  /** @type {(type: string, id: string, acceptedId: string) => object} */
  const describeUpdate = (type, id, acceptedId) => ({
    type,
    path: `/${id}`,
    acceptedPath: `/${acceptedId}`,
    timestamp: Date.now(),
  })
  const updates = [
    ...propagation.boundaries.map(({ owner, accepted }) => describeUpdate('js-update', owner.id, accepted.id)),
    ...stylesheets.map(({ id }) => describeUpdate('css-update', id, id)),
  ]
  if (updates.length === 0 && propagation.outdated.size === 0) return true
  client?.emit('vite:beforeUpdate', { type: 'update', updates })
  for (const { id, css = '', link } of stylesheets) {
    if (isInUse(getRecord(id))) setStyle(getRecord(id), css)
    if (link) await reloadLinks(link)
  }
  await collectError(() => replaceModules(propagation, errors), errors)
  client?.emit('vite:afterUpdate', { type: 'update', updates })
  return true
}

/** Also propagates the calls of `invalidate` that have been made so far. @param {Definition[]} definitions */
async function applyDefinitions(definitions) {
  /** @type {ModuleRecord[]} */
  const changed = []
  let hasChangedImports = false
  for (const definition of definitions) {
    const record = getRecord(definition.id)
    const previous = record.definition
    record.definition = definition
    if (!previous || !isInUse(record)) continue
    hasChangedImports ||= `${previous.imports}${previous.kinds}` !== `${definition.imports}${definition.kinds}`
    // The importers of a style sheet see only its class names.
    const isUnchanged = definition.css !== undefined && `${previous.factory}` === `${definition.factory}`
    if (record.instance && !isUnchanged) changed.push(record)
  }
  const stylesheets = definitions.filter(({ id, css, link }) => link || (css !== undefined && isInUse(getRecord(id))))
  /** @type {unknown[]} */
  const errors = []
  let isRunning = await runUpdate(changed, [], stylesheets, errors)
  const handledRecords = new Set()
  while (isRunning && invalidatedRecords.size > 0) {
    const invalidated = [...invalidatedRecords]
    invalidatedRecords.clear()
    const repeated = invalidated.find(record => handledRecords.has(record))
    if (repeated) return client?.reload(`${repeated.id} was invalidated twice in one update`)
    for (const record of invalidated) handledRecords.add(record)
    isRunning = await runUpdate([], invalidated, [], errors)
  }
  if (isRunning && hasChangedImports) {
    await pruneModules(errors)
    orderStyles()
  }
  const [firstError, ...laterErrors] = new Set(errors)
  for (const error of laterErrors) console.error(error)
  if (errors.length > 0) throw firstError
}

/** As in Vite, this has no effect on a module that has never been updated. @type {(record: ModuleRecord, message?: string) => void} */
export function invalidateModule(record, message) {
  if (!record.wasUpdated) return
  client?.emit('vite:invalidate', { path: `/${record.id}`, message })
  invalidatedRecords.add(record)
  // A running update handles the call first. The page reports the errors of this task as unhandled rejections.
  enqueueTask(() => applyDefinitions([])).catch(error => Promise.reject(error))
}

if (client) client.runtime = { applyUpdate: definitions => enqueueTask(() => applyDefinitions(definitions)) }
