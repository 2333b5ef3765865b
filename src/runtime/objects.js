// Object literals, and spread and rest in objects.

import { __isObject, __ownKeys, __publicField, __setName, __toKey } from './properties.js'

/**
 * Copies the enumerable own properties, as spread does.
 * @param {any} target
 * @param {any} source
 * @param {any[]} [excluded]
 */
export function __spreadValues(target, source, excluded) {
  if (source === null || source === undefined) return target
  source = Object(source)
  for (var keys = __ownKeys(source), i = 0; i < keys.length; i++) {
    var key = keys[i]
    if ((excluded && excluded.indexOf(key) >= 0) || !Object.prototype.propertyIsEnumerable.call(source, key)) continue
    if (key in target) __publicField(target, key, source[key])
    else target[key] = source[key]
  }
  return target
}

/**
 * Copies the properties of `literal`, including accessors, to `target`.
 * @param {any} target
 * @param {any} literal
 * @param {boolean} [areHidden]
 */
export function __spreadProps(target, literal, areHidden) {
  for (var keys = __ownKeys(literal), i = 0; i < keys.length; i++) {
    var descriptor = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(literal, keys[i]))
    // Defining only a getter keeps an existing setter, and vice versa.
    if (!descriptor.get) delete descriptor.get
    if (!descriptor.set) delete descriptor.set
    descriptor.enumerable = !areHidden
    Object.defineProperty(target, keys[i], descriptor)
  }
  return target
}

/**
 * @param {unknown} source
 * @param {any[]} taken
 */
export function __objRest(source, taken) {
  return __spreadValues({}, __destructurable(source), taken.map(__toKey))
}

/** @param {unknown} value */
export function __destructurable(value) {
  if (value === null || value === undefined) throw new TypeError('Cannot destructure ' + value)
  return value
}

/**
 * Adds the properties of a literal that ES5 syntax cannot express.
 * @param {any} object
 * @param {[key: any, value: any, kind?: 'method' | 'get' | 'set' | 'prototype' | 'spread'][]} entries
 */
export function __defineProps(object, entries) {
  for (var i = 0; i < entries.length; i++) {
    var key = __toKey(entries[i][0])
    var value = entries[i][1]
    var kind = entries[i][2]
    if (kind === 'spread') {
      __spreadValues(object, value)
    } else if (kind === 'prototype') {
      if (value === null || __isObject(value)) __setPrototype(object, value)
    } else if (kind === 'get' || kind === 'set') {
      /** @type {PropertyDescriptor} */
      var descriptor = { enumerable: true, configurable: true }
      __setName((descriptor[kind] = value), key, kind)
      Object.defineProperty(object, key, descriptor)
    } else {
      if (kind) __setName(value, key)
      __publicField(object, key, value)
    }
  }
  return object
}

/**
 * Returns false if the engine cannot set the prototype of `object`.
 * @param {any} object
 * @param {object | null} prototype
 */
export function __setPrototype(object, prototype) {
  if (Object.setPrototypeOf) Object.setPrototypeOf(object, prototype)
  else if ('__proto__' in Object.prototype) object.__proto__ = prototype
  return Object.getPrototypeOf(object) === prototype
}
