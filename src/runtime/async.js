// Async functions, run as generators that yield what they await.

/**
 * Awaits `value` in the same number of microtasks as `await`, and without reading `then` from a promise.
 * @param {unknown} value
 * @param {(value: any) => void} onValue
 * @param {(error: unknown) => void} onError
 */
export function __wait(value, onValue, onError) {
  try {
    var promise = Promise.resolve(value)
  } catch (error) {
    return onError(error)
  }
  Promise.prototype.then.call(promise, onValue, onError)
}

/** @typedef {{ promise: Promise<unknown>, resolve: (value: unknown) => void, reject: (error: unknown) => void }} Deferred */

/**
 * @this {Deferred}
 * @param {Deferred['resolve']} resolve
 * @param {Deferred['reject']} reject
 */
function keepResolvers(resolve, reject) {
  this.resolve = resolve
  this.reject = reject
}

/** `Promise.withResolvers()`. */
export function __deferred() {
  var deferred = /** @type {Deferred} */ ({})
  deferred.promise = new Promise(keepResolvers.bind(deferred))
  return deferred
}

/**
 * @param {unknown} self
 * @param {any} args
 * @param {Function} body
 */
export function __async(self, args, body) {
  var outcome = __deferred()
  /** @type {any} */
  var generator
  /** @param {string} method */
  function resumer(method) {
    return function (/** @type {unknown} */ value) {
      try {
        // Parameters are evaluated here, so that an exception in them rejects the promise.
        generator = generator || body.apply(self, args)
        var result = generator[method](value)
      } catch (error) {
        return outcome.reject(error)
      }
      if (result.done) outcome.resolve(result.value)
      else __wait(result.value, onValue, onError)
    }
  }
  var onValue = resumer('next')
  var onError = resumer('throw')
  onValue(undefined)
  return outcome.promise
}
