// Fills namespace objects: resolves re-exports and `export *`, and converts the exports of CommonJS modules.

import { __toESM } from '../interop.js'

/** @import { Instance, Namespace } from './types.js' */

/** @typedef {{ owner: unknown, key: unknown, get: () => unknown }} Binding Equal if `owner` and `key` convert alike. */

const AMBIGUOUS = Symbol('ambiguous')

/**
 * The specification's ResolveExport.
 * @param {Instance} instance
 * @param {string} name
 * @param {Map<Instance, Set<string>>} visited
 * @returns {Binding | typeof AMBIGUOUS | undefined}
 */
function resolveExport(instance, name, visited) {
  const visitedNames = visited.get(instance) ?? new Set()
  if (visitedNames.has(name)) return undefined
  visited.set(instance, visitedNames.add(name))

  const target = instance.exports.get(name)
  if (typeof target === 'function') return { owner: instance, key: target, get: target }
  if (target) {
    const [index, importedName] = target
    const [dependency, namespace] = [instance.dependencies[index], instance.importedNamespaces[index]]
    if (importedName === undefined) return { owner: namespace, key: '*', get: () => namespace }
    const isStatic = dependency && !dependency.definition.isCommonJs
    const binding = isStatic ? resolveExport(dependency, importedName, visited) : undefined
    // TypeScript can re-export a type, which has no binding.
    if (binding || (isStatic && dependency.starIndices.length === 0)) return binding
    return { owner: dependency ?? namespace, key: importedName, get: () => namespace[importedName] }
  }
  if (name === 'default') return undefined
  let result
  for (const index of instance.starIndices) {
    const dependency = instance.dependencies[index]
    const binding = dependency && resolveExport(dependency, name, visited)
    if (binding === AMBIGUOUS) return binding
    if (binding && result && (binding.owner !== result.owner || `${binding.key}` !== `${result.key}`)) return AMBIGUOUS
    result ??= binding
  }
  return result
}

/**
 * Maps each name that `export *` provides to the module at which to resolve it. Also sets `root.dynamicStars`.
 * @param {Instance} root
 */
function findStarProviders(root) {
  /** @type {Map<string, Instance>} */
  const providers = new Map()
  const instances = new Set([root])
  root.dynamicStars = []
  for (const instance of instances) {
    for (const name of instance.exports.keys()) {
      // Only a search from `root` can choose between two candidates.
      if (instance === root || name !== 'default') providers.set(name, providers.has(name) ? root : instance)
    }
    for (const index of instance.starIndices) {
      const dependency = instance.dependencies[index]
      if (!dependency) root.dynamicStars.push(() => instance.importedNamespaces[index])
      else if (dependency.definition.isCommonJs) root.dynamicStars.push(dependency.evaluate)
      else instances.add(dependency)
    }
  }
  return providers
}

/** Every instance that `instance` imports must have declared its exports. @param {Instance} instance */
export function defineExports(instance) {
  const providers = instance.starIndices.length > 0 ? findStarProviders(instance) : undefined
  for (const name of providers ? [...providers.keys()].sort() : instance.exports.keys()) {
    const target = instance.exports.get(name)
    const binding =
      typeof target === 'function' ? { get: target } : resolveExport(providers?.get(name) ?? instance, name, new Map())
    if (binding && binding !== AMBIGUOUS) {
      Object.defineProperty(instance.namespace, name, { get: binding.get, enumerable: true })
    }
  }
}

/**
 * Returns the namespace of `instance` for `importer`. That of a CommonJS module is empty until `updateViews` is called.
 * @param {Instance} instance
 * @param {Instance} importer
 * @returns {Namespace}
 */
export function getNamespace(instance, importer) {
  if (!instance.views) return instance.namespace
  const mode = instance.definition.isData || importer.definition.isNodeEsm ? 1 : 0
  return (instance.views[mode] ??= { namespace: {}, isFinal: false }).namespace
}

/** @type {(instance: Instance, exports: any) => void} */
export function updateViews(instance, exports) {
  instance.views?.forEach((view, mode) => {
    if (view.isFinal) return
    view.isFinal = instance.hasCompleted
    const descriptors = Object.getOwnPropertyDescriptors(__toESM(exports, mode ? 1 : undefined))
    for (const name in descriptors)
      Object.defineProperty(view.namespace, name, { ...descriptors[name], configurable: true })
    // A named import also sees a property that is added later.
    Object.setPrototypeOf(view.namespace, Object(exports))
  })
}
