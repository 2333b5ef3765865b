// Private members. A field is a WeakMap of its values; methods and accessors share a WeakSet of their objects.

import { __isObject } from './properties.js'

/**
 * @param {any} object
 * @param {any} member
 * @param {string} action
 */
function checkAccess(object, member, action) {
  if (!member.has(object)) throw new TypeError('Cannot ' + action)
}

/**
 * @param {any} object
 * @param {any} member
 * @param {unknown} [value]
 */
export function __privateAdd(object, member, value) {
  if (member.has(object)) throw new TypeError('Cannot add the same private member more than once')
  if (member.add) member.add(object)
  else member.set(object, value)
}

/**
 * @param {any} object
 * @param {any} member
 * @param {Function} [getter]
 */
export function __privateGet(object, member, getter) {
  checkAccess(object, member, 'read from private field')
  return getter ? getter.call(object) : member.get(object)
}

/**
 * @param {any} object
 * @param {any} member
 * @param {unknown} value
 * @param {Function} [setter]
 */
export function __privateSet(object, member, value, setter) {
  checkAccess(object, member, 'write to private field')
  if (setter) setter.call(object, value)
  else member.set(object, value)
  return value
}

/**
 * @param {any} object
 * @param {any} member
 * @param {Function} method
 */
export function __privateMethod(object, member, method) {
  checkAccess(object, member, 'access private method')
  return method
}

/**
 * @param {any} member
 * @param {unknown} object
 */
export function __privateIn(member, object) {
  if (!__isObject(object)) throw new TypeError('Cannot use the "in" operator on this value')
  return member.has(object)
}
