// React Fast Refresh: the functions that src/js/transform/refresh calls, on top of the `react-refresh` runtime.

// @ts-expect-error The package has no type declarations.
import runtime from 'react-refresh/runtime'

/**
 * @typedef {object} HotContext The part of `import.meta.hot` that is used here.
 * @property {string} id
 * @property {Record<string, unknown>} exports
 * @property {(callback: (exports: Record<string, unknown> | undefined) => void) => void} accept
 * @property {(message: string) => void} invalidate
 */

const WRAPPER_TYPES = [Symbol.for('react.forward_ref'), Symbol.for('react.memo')]
/** Bounds `unresolvedTypes` in an app that creates components at run time. */
const MAX_UNRESOLVED_COUNT = 100_000

/** @type {WeakMap<object, string>} The id of the module that created each component. */
const moduleIds = new WeakMap()
/** @type {unknown[]} The signed functions whose custom hooks have not been looked up yet. */
const unresolvedTypes = []
let hasRenderer = false

/** @type {(value: any) => boolean} */
const canRender = value => typeof value === 'function' || WRAPPER_TYPES.includes(value?.$$typeof)

/**
 * @param {any} type
 * @param {string} key
 * @param {boolean} forcesReset
 * @param {(() => unknown[]) | undefined} getCustomHooks
 * @param {string} [name] The name that `type` lost by becoming an argument.
 */
function sign(type, key, forcesReset, getCustomHooks, name) {
  if (!canRender(type)) return type
  if (name) Object.defineProperty(type, 'name', { value: name })
  runtime.setSignature(type, key, forcesReset, getCustomHooks)
  if (getCustomHooks && unresolvedTypes.push(type, type.type ?? type.render) > MAX_UNRESOLVED_COUNT) prepareRefresh()
  return type
}

/** @type {(type: any, hot: HotContext | undefined, name: string) => unknown} */
function register(type, hot, name) {
  if (hot && canRender(type) && !moduleIds.has(type)) {
    moduleIds.set(type, hot.id)
    runtime.register(type, `${hot.id} ${name}`)
  }
  return type
}

/**
 * Lists the name, the kind and the family of each export, if each is a component that this module created. While the
 * list is unchanged, importers can keep their values, because React renders the latest member of a family.
 * @type {(moduleId: string, exports: Record<string, any>) => unknown[]} The result is empty if it is no boundary.
 */
function describeBoundary(moduleId, exports) {
  try {
    const entries = Object.entries(exports)
    const isBoundary = entries.every(
      ([, type]) => moduleIds.get(type) === moduleId && runtime.isLikelyComponentType(type),
    )
    return isBoundary ? entries.flatMap(([name, type]) => [name, type.$$typeof, runtime.getFamilyByType(type)]) : []
  } catch {
    // A re-export in an import cycle is not initialized yet.
    return []
  }
}

/**
 * @param {HotContext | undefined} hot
 * @param {Record<string, unknown>} candidates The top-level values that may be components, by name.
 * @param {boolean} definesDefault The default export may be a component too.
 * @param {boolean} usesReact Elsewhere, a function with a capitalized name is probably not a component.
 */
function registerModule(hot, candidates, definesDefault, usesReact) {
  if (!hot) return
  for (const name in candidates) register(candidates[name], hot, name)
  if (definesDefault) register(hot.exports.default, hot, 'default')
  const boundary = usesReact ? describeBoundary(hot.id, hot.exports) : []
  if (boundary.length === 0) return
  hot.accept(exports => {
    // The new version threw, and the next edit will replace it.
    if (!exports) return
    const nextBoundary = describeBoundary(hot.id, exports)
    const isUnchanged =
      nextBoundary.length === boundary.length && boundary.every((item, index) => item === nextBoundary[index])
    if (!hasRenderer) hot.invalidate('Fast Refresh needs the development build of React')
    else if (!isUnchanged) hot.invalidate('The exported components have changed')
  })
}

/** Must run before React loads, which is when React looks for the hook. */
export function installRefreshRuntime() {
  runtime.injectIntoGlobalHook(globalThis)
  const hook = /** @type {any} */ (globalThis).__REACT_DEVTOOLS_GLOBAL_HOOK__
  const { inject } = hook
  hook.inject = (/** @type {{ scheduleRefresh?: unknown }} */ renderer) => {
    hasRenderer ||= typeof renderer.scheduleRefresh === 'function'
    return inject.call(hook, renderer)
  }
  Object.assign(globalThis, { __rbundle_refresh__: { register, registerModule, sign } })
}

/** Completes the signatures of the running code, before an update changes what its imports refer to. */
export function prepareRefresh() {
  for (const type of unresolvedTypes.splice(0)) runtime.collectCustomHooksForSignature(type)
}

export function refreshComponents() {
  runtime.performReactRefresh()
}
