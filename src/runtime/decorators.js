// Standard decorators.

import { __privateGet, __privateIn, __privateMethod, __privateSet } from './private.js'
import { __isObject, __knownSymbol, __publicField, __toKey } from './properties.js'

/**
 * The decorator state of one class. The arrays contain the functions passed to `addInitializer`.
 * @typedef {{ target: any, metadata: object, statics: Function[], instances: Function[], extras: Function[] }} Decorations
 */

/**
 * The result of decorating one member: its functions, its value initializers and its extra initializers.
 * @typedef {{ value?: any, get?: any, set?: any, initializers: Function[], extras: Function[] }} Outcome
 */

/**
 * @param {Function} target
 * @param {boolean} hasParent
 * @returns {Decorations}
 */
export function __decoratorStart(target, hasParent) {
  var inherited = hasParent && Object.getPrototypeOf(target)[__knownSymbol('metadata')]
  return { target: target, metadata: Object.create(inherited || null), statics: [], instances: [], extras: [] }
}

/**
 * @param {any} value
 * @param {string} what
 */
function optionalFunction(value, what) {
  if (value !== undefined && typeof value !== 'function') throw new TypeError(what + ' must be a function or undefined')
  return value
}

/**
 * @param {Function} decorator
 * @param {unknown} value
 * @param {any} context
 * @param {Decorations} decorations
 * @param {Function[]} extras
 */
function callDecorator(decorator, value, context, decorations, extras) {
  var isFinished = false
  context.metadata = decorations.metadata
  context.addInitializer = function (/** @type {Function} */ initializer) {
    if (isFinished) throw new TypeError('Cannot add an initializer after decoration has finished')
    if (typeof initializer !== 'function') throw new TypeError('An initializer must be a function')
    extras.push(initializer)
  }
  try {
    return decorator(value, context)
  } finally {
    isFinished = true
  }
}

/**
 * @param {string} kind
 * @param {any} key
 * @param {any} member
 * @param {Outcome} outcome
 */
function makeAccess(kind, key, member, outcome) {
  /** @type {{ has: (object: any) => boolean, get?: (object: any) => any, set?: (object: any, value: any) => void }} */
  var access = {
    has: function (object) {
      return member ? __privateIn(member, object) : key in object
    },
  }
  if (kind !== 'setter') {
    access.get = function (object) {
      if (!member) return object[key]
      return kind === 'method' ? __privateMethod(object, member, outcome.value) : __privateGet(object, member, outcome.get)
    }
  }
  if (kind !== 'method' && kind !== 'getter') {
    access.set = function (object, value) {
      if (member) __privateSet(object, member, value, outcome.set)
      else object[key] = value
    }
  }
  return access
}

/**
 * @param {Decorations} decorations
 * @param {'method' | 'getter' | 'setter' | 'accessor' | 'field'} kind
 * @param {boolean} isStatic
 * @param {unknown} key
 * @param {Function[]} decorators
 * @param {unknown} [member] For a private member, its WeakMap or WeakSet.
 * @param {object} [functions] For a private member, its `value`, `get` and `set`.
 */
export function __decorateElement(decorations, kind, isStatic, key, decorators, member, functions) {
  var name = __toKey(key)
  var home = isStatic ? decorations.target : decorations.target.prototype
  var isProperty = !member && kind !== 'field'
  /** @type {any} */
  var descriptor = isProperty ? Object.getOwnPropertyDescriptor(home, name) : functions || {}
  /** @type {Outcome} */
  var outcome = { value: descriptor.value, get: descriptor.get, set: descriptor.set, initializers: [], extras: [] }
  var holdsValue = kind === 'field' || kind === 'accessor'
  var extras = holdsValue ? outcome.extras : isStatic ? decorations.statics : decorations.instances
  /** @type {'value' | 'get' | 'set'} */
  var slot = kind === 'getter' ? 'get' : kind === 'setter' ? 'set' : 'value'
  for (var i = decorators.length; i--; ) {
    var context = { kind: kind, name: name, static: isStatic, private: !!member, access: makeAccess(kind, name, member, outcome) }
    var value = kind === 'accessor' ? { get: outcome.get, set: outcome.set } : outcome[slot]
    var result = callDecorator(decorators[i], value, context, decorations, extras)
    var initializer = undefined
    if (kind === 'field') {
      initializer = optionalFunction(result, "A field decorator's result")
    } else if (kind !== 'accessor') {
      outcome[slot] = optionalFunction(result, "A decorator's result") || outcome[slot]
    } else if (result !== undefined) {
      if (!__isObject(result)) throw new TypeError("An accessor decorator's result must be an object or undefined")
      outcome.get = optionalFunction(result.get, '"get"') || outcome.get
      outcome.set = optionalFunction(result.set, '"set"') || outcome.set
      initializer = optionalFunction(result.init, '"init"')
    }
    if (initializer) outcome.initializers.unshift(initializer)
  }
  if (isProperty) Object.defineProperty(home, name, kind === 'method' ? { value: outcome.value } : { get: outcome.get, set: outcome.set })
  return outcome
}

/**
 * Applies the decorators of the class itself, and returns the resulting class.
 * @param {Decorations} decorations
 * @param {Function[]} decorators
 * @param {unknown} [name]
 */
export function __decoratorEnd(decorations, decorators, name) {
  var target = decorations.target
  for (var i = decorators.length; i--; ) {
    var result = callDecorator(decorators[i], target, { kind: 'class', name: name }, decorations, decorations.extras)
    target = optionalFunction(result, "A class decorator's result") || target
  }
  __publicField(target, __knownSymbol('metadata'), decorations.metadata)
  return target
}

/**
 * @param {Outcome} outcome
 * @param {unknown} self
 * @param {unknown} [value]
 */
export function __initializeField(outcome, self, value) {
  for (var i = 0; i < outcome.initializers.length; i++) value = outcome.initializers[i].call(self, value)
  return value
}

/**
 * @param {Function[]} initializers
 * @param {unknown} self
 */
export function __runInitializers(initializers, self) {
  for (var i = 0; i < initializers.length; i++) initializers[i].call(self)
}
