// Stepping and closing iterators, for `for…of`, patterns and spread.

import { __isObject, __knownSymbol } from './properties.js'

/**
 * @param {any} result
 * @returns {any}
 */
export function __iteratorResult(result) {
  if (!__isObject(result)) throw new TypeError('Iterator result ' + String(result) + ' is not an object')
  return result
}

/**
 * Iterates a value that has no `Symbol.iterator` method because the engine, or its polyfill, predates that protocol.
 * @param {any} value
 */
function createFallbackIterator(value) {
  var tag = Object.prototype.toString.call(value).slice(8, -1)
  var hasProtocol = typeof __knownSymbol('iterator') === 'symbol' && 'keys' in []
  // A polyfill for arrays cannot reach `arguments`, and may omit strings.
  if (tag === 'Arguments' || tag === 'String') return iterateByIndex(value, tag)
  if (!hasProtocol && typeof value !== 'function') {
    if (typeof value.length === 'number') return iterateByIndex(value, tag)
    // Without a global `Symbol`, core-js keeps the iterator methods of its collections under a private key.
    if (tag === 'Map' || tag === 'Set') return tag === 'Map' ? value.entries() : value.values()
    if (/ Iterator$/.test(tag)) return value
  }
  throw new TypeError(typeof value + ' is not iterable')
}

/**
 * @param {any} list
 * @param {string} tag The `Symbol.toStringTag` of `list`.
 */
function iterateByIndex(list, tag) {
  var items = tag === 'String' ? list.match(/[\ud800-\udbff][\udc00-\udfff]|[\s\S]/g) || [] : list
  var index = 0
  return {
    next: function () {
      return index < items.length ? { value: items[index++], done: false } : { value: undefined, done: true }
    },
  }
}

/**
 * @param {any} iterable
 * @param {any} [method] Its `Symbol.iterator`, if that has been read.
 * @returns {any}
 */
export function __getIterator(iterable, method) {
  if (arguments.length < 2) method = iterable[__knownSymbol('iterator')]
  var iterator = method === undefined || method === null ? createFallbackIterator(iterable) : method.call(iterable)
  if (!__isObject(iterator)) throw new TypeError('Result of the Symbol.iterator method is not an object')
  return iterator
}

/**
 * @typedef {object} Iteration
 * @property {any} source The iterator, or an array to read by index.
 * @property {any} next
 * @property {number} index For an array; otherwise -1.
 * @property {boolean} isOpen Whether an early exit must close the iterator.
 * @property {any} value
 * @property {() => boolean} step Advances to the next `value`. Returns false at the end.
 * @property {() => any} take
 * @property {() => any[]} rest
 */

/**
 * @param {any} iterable
 * @returns {Iteration}
 */
export function __iterate(iterable) {
  var method = iterable[__knownSymbol('iterator')]
  var isArray = Array.isArray(iterable) && method === Array.prototype.values && (!method || method.name === 'values')
  var source = isArray ? iterable : __getIterator(iterable, method)
  return {
    source: source,
    next: isArray ? undefined : source.next,
    index: isArray ? 0 : -1,
    isOpen: true,
    value: undefined,
    step: stepIteration,
    take: takeValue,
    rest: takeRest,
  }
}

/** @this {Iteration} */
function stepIteration() {
  if (!this.isOpen) return false
  // An iterator that throws is not closed.
  this.isOpen = false
  if (this.index >= 0) {
    if (this.index >= this.source.length) return false
    this.value = this.source[this.index++]
  } else {
    var result = __iteratorResult(this.next.call(this.source))
    if (result.done) return false
    this.value = result.value
  }
  return (this.isOpen = true)
}

/** @this {Iteration} */
function takeValue() {
  return this.step() ? this.value : undefined
}

/** @this {Iteration} */
function takeRest() {
  for (var values = []; this.step(); ) values.push(this.value)
  return values
}

/** @param {Iteration} [iteration] Undefined if an exception occurred before it was created. */
export function __close(iteration) {
  if (!iteration || !iteration.isOpen) return
  iteration.isOpen = false
  var close = iteration.index < 0 ? iteration.source.return : undefined
  if (close !== undefined && close !== null) __iteratorResult(close.call(iteration.source))
}

/**
 * Closes the iterations passed after `error`, and returns `error`.
 * @param {unknown} error
 */
export function __abandon(error) {
  for (var i = 1; i < arguments.length; i++) {
    try {
      __close(arguments[i])
    } catch (ignored) {
      // The first error takes precedence.
    }
  }
  return error
}

/**
 * @param {unknown} iterable
 * @param {number} count
 */
export function __take(iterable, count) {
  var iteration = __iterate(iterable)
  for (var values = []; values.length < count; ) values.push(iteration.take())
  __close(iteration)
  return values
}

/** @param {unknown} iterable */
export function __toArray(iterable) {
  return __iterate(iterable).rest()
}

/**
 * @param {object} object
 * @param {any} key
 * @param {unknown} value
 */
function defineHidden(object, key, value) {
  Object.defineProperty(object, key, { value: value, writable: true, configurable: true })
}

/** @this {unknown} */
export function __getThis() {
  return this
}

/**
 * Creates the prototype of lowered generator objects, with a chain as long as the native one. Each of those objects
 * has a method `_resume(methodName, value)`.
 * @param {object} iteratorPrototype
 * @param {'iterator' | 'asyncIterator'} symbolName
 * @param {string} tag
 * @returns {object}
 */
export function __createGeneratorPrototype(iteratorPrototype, symbolName, tag) {
  var prototype = Object.create(iteratorPrototype)
  /** @param {string} name */
  function defineMethod(name) {
    defineHidden(prototype, name, /** @this {any} @param {unknown} value */ function (value) {
      return this._resume(name, value)
    })
  }
  defineMethod('next')
  defineMethod('throw')
  defineMethod('return')
  defineHidden(prototype, __knownSymbol('toStringTag'), tag)
  defineHidden(prototype, __knownSymbol(symbolName), __getThis)
  return Object.create(prototype)
}

/**
 * @param {object} prototype The result of `__createGeneratorPrototype`.
 * @returns {object}
 */
export function __createGeneratorFunction(prototype) {
  return Object.create(Object.create(Function.prototype, { prototype: { value: Object.getPrototypeOf(prototype) } }))
}
