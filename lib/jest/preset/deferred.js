// The result of a deferred `require`: a proxy that loads the module when one of its values is first read.
'use strict'

/**
 * Until the module is loaded, the recorded names are enough for the interop and `export *` code that compilers generate.
 * @param {import('./barrels.js').DeferrableImport} record
 * @param {() => any} loadExports
 * @returns {{ namespace: object, load: () => any }}
 */
function createDeferredNamespace({ exports: exportNames, commonjs }, loadExports) {
  /** @type {any} */
  let exports
  const load = () => (exports ??= loadExports())
  /** @param {string | symbol} name */
  const isKnownName = name => (name === '__esModule' && !commonjs) || exportNames.includes(/** @type {string} */ (name))

  /** @type {ProxyHandler<object>} */
  const handler = {
    get: (_, name) => (name === '__esModule' && !exports ? !commonjs || undefined : load()[name]),
    has: (target, name) => (exports ? name in exports : isKnownName(name) || name in target),
    ownKeys: () => (exports ? Reflect.ownKeys(exports) : exportNames),
    getOwnPropertyDescriptor(_, name) {
      // A proxy may report a property as non-configurable only if its target has that property.
      const configurable = true
      if (exports) {
        const descriptor = Reflect.getOwnPropertyDescriptor(exports, name)
        return descriptor && { ...descriptor, configurable }
      }
      if (!isKnownName(name)) return undefined
      return { get: () => handler.get?.(_, name, _), enumerable: name !== '__esModule', configurable }
    },
    set: (_, name, value) => Reflect.set(load(), name, value),
    defineProperty: (_, name, descriptor) => Reflect.defineProperty(load(), name, descriptor),
    deleteProperty: (_, name) => Reflect.deleteProperty(load(), name),
  }
  return { namespace: new Proxy({}, handler), load }
}

module.exports = { createDeferredNamespace }
