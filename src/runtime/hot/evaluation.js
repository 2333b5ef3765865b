// Links and evaluates modules, with the semantics that they have in a build.

import { __commonJS, __createNamespace, __deferNamespace, __reExport, __required } from '../interop.js'
import { __esmAsync } from '../modules.js'
import { createHotContext } from './context.js'
import { defineExports, getNamespace, updateViews } from './exports.js'
import { loadModules } from './loading.js'
import { addDefinitions, collectRecords, getRecord, isExternal, rootRecords } from './records.js'
import { orderStyles, setStyle } from './styles.js'

/** @import { Definition, Instance, ModuleRecord, Namespace } from './types.js' */

/** @type {ModuleRecord | undefined} */
let mainRecord

/** The first argument of a factory. */
class ModuleContext {
  #instance
  /** @type {object | undefined} */
  #meta

  /** @param {Instance} instance */
  constructor(instance) {
    this.#instance = instance
  }

  get meta() {
    const { url, resolve } = import.meta
    const main = this.#instance.record === mainRecord
    return (this.#meta ??= { __proto__: null, url, resolve, main, hot: createHotContext(this.#instance) })
  }

  /**
   * @param {any[]} exports Each name, followed by its `ExportTarget`.
   * @param {number[]} starIndices
   */
  export(exports, ...starIndices) {
    for (let index = 0; index < exports.length; index += 2)
      this.#instance.exports.set(exports[index], exports[index + 1])
    this.#instance.starIndices = starIndices
  }

  /** @param {number} index */
  require(index) {
    const record = this.#instance.targets[index]
    if (!record.instance) linkModules([record])
    const instance = getInstance(record)
    if (instance.definition.isCommonJs) return instance.evaluate()
    const namespace = evaluateSynchronously(instance, this.#instance)
    return 'module.exports' in namespace ? namespace['module.exports'] : __required(namespace)
  }

  /** @param {number} index */
  async import(index) {
    const importer = this.#instance
    const record = importer.targets[index]
    if (!rootRecords.includes(record)) rootRecords.push(record)
    await loadModules([record])
    await linkModules([record])
    const instance = getInstance(record)
    if (importer.definition.kinds[index] === 'D' && !instance.definition.isAsync)
      return deferNamespace(instance, importer)
    return (await evaluateInstance(instance, importer)).namespace
  }
}

/** @param {ModuleRecord} record */
export function getInstance(record) {
  if (!record.instance) throw new Error(`The module "${record.id}" was replaced while it was loading`)
  return record.instance
}

/**
 * The result wraps the namespace, which may have an export named `then`.
 * @type {(instance: Instance, importer: Instance) => Promise<{ namespace: Namespace }>}
 */
export async function evaluateInstance(instance, importer) {
  if (instance.definition.isCommonJs) return { namespace: evaluateSynchronously(instance, importer) }
  await instance.evaluate()
  return { namespace: instance.namespace }
}

/** @type {(instance: Instance, importer: Instance) => Namespace} */
function evaluateSynchronously(instance, importer) {
  const namespace = getNamespace(instance, importer)
  const { evaluate } = instance
  if (instance.definition.isCommonJs) {
    updateViews(instance, evaluate())
    return namespace
  }
  // The function runs until the first `await`, and records an error before it rejects.
  evaluate().catch(() => {})
  if (evaluate.thrown) throw evaluate.thrown[0]
  if (evaluate.order) throw new Error(`Cannot evaluate "${instance.record.id}" synchronously: it has a top-level await`)
  return namespace
}

/** @type {(instance: Instance, importer: Instance) => Namespace} */
const deferNamespace = (instance, importer) => __deferNamespace(() => evaluateSynchronously(instance, importer))

/** Lists the static imports that run before `instance`. @param {Instance} instance */
function listEagerDependencies({ dependencies, definition }) {
  return dependencies.flatMap((dependency, index) =>
    dependency && (definition.kinds[index] === 's' || dependency.definition.isAsync) ? dependency : [],
  )
}

/** @param {ModuleRecord} record */
function createInstance(record) {
  const { definition, disposedInstance } = record
  if (!definition) throw new Error(`The module "${record.id}" has not been loaded`)
  const targets = definition.imports.map(getRecord)
  for (const target of targets) target.importers.add(record)
  record.disposedInstance = undefined
  return (record.instance = {
    record,
    definition,
    targets,
    dependencies: [],
    importedNamespaces: [],
    namespace: __createNamespace(),
    exports: new Map(),
    starIndices: [],
    views: definition.isCommonJs && [],
    evaluate: undefined,
    hasCompleted: false,
    inheritedAcceptors: disposedInstance && getAcceptors(disposedInstance),
  })
}

/** @param {Instance} instance */
export function getAcceptors({ hot, hasCompleted, inheritedAcceptors = [] }) {
  return hasCompleted || hot?.acceptors.length ? (hot?.acceptors ?? []) : inheritedAcceptors
}

/** @param {Instance} instance */
function bindImports(instance) {
  for (const [index, target] of instance.targets.entries()) {
    const kind = instance.definition.kinds[index]
    if (kind !== 's' && kind !== 'S') break
    const dependency = target.instance
    instance.dependencies.push(dependency)
    if (!dependency) instance.importedNamespaces.push(/** @type {Namespace} */ (target.externalNamespace))
    else if (kind === 'S') instance.importedNamespaces.push(deferNamespace(dependency, instance))
    else instance.importedNamespaces.push(getNamespace(dependency, instance))
  }
}

/** @param {Instance} instance */
function instantiateCommonJs(instance) {
  const { factory } = instance.definition
  instance.evaluate = __commonJS((exports, module) => {
    for (const dependency of listEagerDependencies(instance)) evaluateSynchronously(dependency, instance)
    factory(new ModuleContext(instance), ...instance.importedNamespaces, exports, module)
    instance.hasCompleted = true
  })
}

/** Returns the result of the first step of the generator. @param {Instance} instance */
function instantiateEsm(instance) {
  const { factory, isAsync } = instance.definition
  const generator = factory(new ModuleContext(instance), ...instance.importedNamespaces)
  /** @param {Instance} dependency */
  const getEvaluator = dependency =>
    dependency.definition.isCommonJs ? () => updateViews(dependency, dependency.evaluate()) : dependency.evaluate
  const markCompleted = () => void (instance.hasCompleted = true)
  function runBody() {
    for (const getExports of instance.dynamicStars ?? []) __reExport(instance.namespace, getExports())
    const result = generator.next()
    if (isAsync) result.then(markCompleted, () => {})
    else markCompleted()
    return result
  }
  const listImports = () => listEagerDependencies(instance).map(getEvaluator)
  instance.evaluate = __esmAsync(listImports, runBody, isAsync && 1)
  return generator.next()
}

/**
 * Creates an instance for each module that `roots` import statically and that has none. The instances of modules with
 * a top-level `await` start synchronously only once the result has resolved.
 * @param {ModuleRecord[]} roots
 */
export function linkModules(roots) {
  const instances = collectRecords(roots, 'sS', record => !record.instance && !isExternal(record)).map(createInstance)
  const pendingSteps = []
  let hasStyles = false
  for (const instance of instances) {
    const { isCommonJs, isAsync, css } = instance.definition
    bindImports(instance)
    const step = isCommonJs ? instantiateCommonJs(instance) : instantiateEsm(instance)
    if (isAsync) pendingSteps.push(step)
    if (css !== undefined) setStyle(instance.record, css)
    hasStyles ||= css !== undefined
  }
  for (const instance of instances) defineExports(instance)
  if (hasStyles) orderStyles()
  return Promise.all(pendingSteps)
}

/**
 * Called by the script of each entry point.
 * @param {string[]} ids The injected modules, and then the entry point.
 * @param {Definition[][]} packs
 * @param {[id: string, namespace: Namespace][]} externals
 * @param {boolean | undefined} isMain
 */
export async function startEntry(ids, packs, externals, isMain) {
  for (const pack of packs) addDefinitions(pack)
  for (const [id, namespace] of externals) getRecord(id).externalNamespace = namespace
  const records = ids.map(getRecord)
  if (isMain) mainRecord = records.at(-1)
  for (const record of records) record.isEntry = true
  rootRecords.push(...records)
  await loadModules(records)
  await linkModules(records)
  for (const { instance } of records) if (instance) await evaluateInstance(instance, instance)
}
