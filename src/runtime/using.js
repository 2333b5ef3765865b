// `using` and `await using`.

import { __isObject, __knownSymbol } from './properties.js'

/**
 * The resources of a block, with the exception that the block threw.
 * @typedef {{ value: unknown, dispose?: Function, isAsync?: boolean }[] & { failure?: [unknown] }} Resources
 */

/**
 * @param {Resources} stack
 * @param {any} value
 * @param {boolean} [isAsync]
 */
export function __using(stack, value, isAsync) {
  if (value === null || value === undefined) {
    if (isAsync) stack.push({ value: value, isAsync: true })
    return value
  }
  if (!__isObject(value)) throw new TypeError('A resource must be an object')
  var disposeAsync = isAsync ? value[__knownSymbol('asyncDispose')] : undefined
  var isSync = disposeAsync === undefined || disposeAsync === null
  var dispose = isSync ? value[__knownSymbol('dispose')] : disposeAsync
  if (typeof dispose !== 'function') throw new TypeError('The object is not disposable')
  /** The return value of a synchronous method is ignored, and its exception becomes a rejection. */
  function disposeAsPromised() {
    try {
      dispose.call(value)
    } catch (error) {
      return Promise.reject(error)
    }
  }
  stack.push({ value: value, dispose: isAsync && isSync ? disposeAsPromised : dispose, isAsync: isAsync })
  return value
}

/**
 * @param {unknown} error
 * @param {unknown} suppressed
 */
function suppress(error, suppressed) {
  var message = 'An error was suppressed during disposal'
  // @ts-ignore: only new engines have it
  if (typeof SuppressedError === 'function') return new SuppressedError(error, suppressed, message)
  /** @type {any} */
  var combined = new Error(message)
  combined.name = 'SuppressedError'
  combined.error = error
  combined.suppressed = suppressed
  return combined
}

/**
 * Disposes of the resources in reverse order. Returns a promise if any of them is asynchronous.
 * @param {Resources} stack
 * @returns {Promise<unknown> | undefined}
 */
export function __callDispose(stack) {
  /** @param {unknown} error */
  function record(error) {
    stack.failure = [stack.failure ? suppress(error, stack.failure[0]) : error]
  }
  function goOn() {
    return __callDispose(stack)
  }
  for (var resource; (resource = stack.pop()); ) {
    try {
      var result = resource.dispose && resource.dispose.call(resource.value)
      if (resource.isAsync) return Promise.resolve(result).then(undefined, record).then(goOn)
    } catch (error) {
      record(error)
    }
  }
  if (stack.failure) throw stack.failure[0]
}
