// TypeScript's experimental decorators, their metadata, and `rewriteRelativeImportExtensions`.

import { __isObject } from './properties.js'

/**
 * Decorates the class `target`, or its member `key`.
 * @param {(Function | undefined)[]} decorators
 * @param {any} target
 * @param {any} [key]
 * @param {1 | 2} [kind] 1 for a method or accessor, 2 for a field.
 */
export function __decorateClass(decorators, target, key, kind) {
  var result = !kind ? target : kind === 1 ? Object.getOwnPropertyDescriptor(target, key) : undefined
  for (var i = decorators.length; i--; ) {
    var decorator = decorators[i]
    if (decorator) result = (kind ? decorator(target, key, result) : decorator(result)) || result
  }
  if (kind && result) Object.defineProperty(target, key, result)
  return result
}

/**
 * @param {number} index
 * @param {Function} decorator
 */
export function __decorateParam(index, decorator) {
  return function (/** @type {unknown} */ target, /** @type {unknown} */ key) {
    decorator(target, key, index)
  }
}

/**
 * A decorator that records the entry, if a library such as reflect-metadata is loaded.
 * @param {string} key
 * @param {unknown} value
 */
export function __metadata(key, value) {
  /** @type {any} */
  var reflect = typeof Reflect === 'object' ? Reflect : {}
  return typeof reflect.metadata === 'function' ? reflect.metadata(key, value) : undefined
}

/**
 * The constructor for a type that the compiler could not resolve, inferred from the value of the same name.
 * Further arguments are the rest of a dotted name.
 * @param {any} value A module namespace, or a function that returns the variable that the name starts with.
 */
export function __metadataType(value) {
  try {
    if (typeof value === 'function') value = value()
    for (var i = 1; i < arguments.length; i++) value = value[arguments[i]]
  } catch (_) {
    // The variable is undeclared or in its temporal dead zone.
    return Object
  }
  if (typeof value === 'function') return value
  if (typeof value === 'number') return Number
  if (typeof value === 'string') return String
  if (!__isObject(value)) return Object
  // An enum: each numeric member also maps its value back to its name.
  var common
  for (var key in value) {
    var member = value[key]
    if (__isObject(member)) return Object
    var isNumeric = typeof member === 'number' || typeof value[member] === 'number'
    var type = isNumeric ? Number : typeof member === 'string' ? String : Object
    if (common && type !== common) return Object
    common = type
  }
  return common || Object
}

/**
 * Replaces the TypeScript extension of a relative specifier that is not a declaration file.
 * @param {unknown} specifier
 * @param {Record<string, string>} extensions The output extension for each of `ts`, `tsx`, `mts` and `cts`.
 */
export function __rewriteExtension(specifier, extensions) {
  if (typeof specifier !== 'string' || !/^\.\.?\//.test(specifier)) return specifier
  if (/\.d\.([cm]?|[^/]*\.)ts$/.test(specifier)) return specifier
  return specifier.replace(/\.(tsx|[cm]?ts)$/, function (_, extension) {
    return extensions[extension]
  })
}
