// Async generators and `for await`.

import { __deferred, __wait } from './async.js'
import { __createGeneratorFunction, __createGeneratorPrototype, __getIterator, __getThis, __iteratorResult } from './iterators.js'
import { __knownSymbol } from './properties.js'

/**
 * The pending `await` or `yield*` of a generator body, which distinguishes it from a yielded value.
 * @type {{ value: any, isDelegation: boolean } | undefined}
 */
var suspension

/** @param {unknown} value */
export function __await(value) {
  return (suspension = { value: value, isDelegation: false })
}

/** @param {unknown} iterable */
export function __yieldStar(iterable) {
  return (suspension = { value: getAsyncIterator(iterable), isDelegation: true })
}

/** @param {unknown} method */
function isMissing(method) {
  return method === undefined || method === null
}

/**
 * @param {any} iterable
 * @returns {{ iterator: any, next: any }}
 */
function getAsyncIterator(iterable) {
  var method = iterable[__knownSymbol('asyncIterator')]
  var iterator = isMissing(method) ? fromSyncIterator(__getIterator(iterable)) : __getIterator(iterable, method)
  return { iterator: iterator, next: iterator.next }
}

/** @param {any} iterator */
function closeSyncIterator(iterator) {
  var method = iterator.return
  if (!isMissing(method)) __iteratorResult(method.call(iterator))
}

/** @param {any} iterator */
function fromSyncIterator(iterator) {
  var next = iterator.next
  /** @param {string} name */
  function adapt(name) {
    return function () {
      var outcome = __deferred()
      try {
        var method = name === 'next' ? next : iterator[name]
        if (name === 'return' && isMissing(method)) {
          outcome.resolve({ value: arguments[0], done: true })
        } else if (name === 'throw' && isMissing(method)) {
          closeSyncIterator(iterator)
          throw new TypeError("The iterator does not provide a 'throw' method")
        } else {
          var result = __iteratorResult(method.apply(iterator, arguments))
          var done = !!result.done
          __wait(result.value, function (value) {
            outcome.resolve({ value: value, done: done })
          }, function (error) {
            try {
              if (!done && name !== 'return') closeSyncIterator(iterator)
            } catch (ignored) {
              // The rejection takes precedence.
            }
            outcome.reject(error)
          })
        }
      } catch (error) {
        outcome.reject(error)
      }
      return outcome.promise
    }
  }
  return { next: adapt('next'), throw: adapt('throw'), return: adapt('return') }
}

/** @type {object | undefined} */
var asyncGeneratorPrototype

function discardValue() {}

/** The shared `prototype` of every lowered async generator function. */
function getAsyncGeneratorPrototype() {
  if (asyncGeneratorPrototype) return asyncGeneratorPrototype
  /** @type {any} */
  var iteratorPrototype = {}
  iteratorPrototype[__knownSymbol('asyncIterator')] = __getThis
  iteratorPrototype[__knownSymbol('asyncDispose')] = function () {
    return Promise.resolve(this.return && this.return()).then(discardValue)
  }
  return (asyncGeneratorPrototype = __createGeneratorPrototype(iteratorPrototype, 'asyncIterator', 'AsyncGenerator'))
}

/** An object with the prototype chain of an async generator function. */
export function __asyncGeneratorFunction() {
  return __createGeneratorFunction(getAsyncGeneratorPrototype())
}

/**
 * @param {unknown} self
 * @param {any} args
 * @param {Function} body
 */
export function __asyncGenerator(self, args, body) {
  var generator = body.apply(self, args)
  /** @type {{ method: string, value: unknown, outcome: ReturnType<typeof __deferred> }[]} */
  var requests = []
  /** @type {{ iterator: any, next: any } | undefined} */
  var inner
  var isBusy = false

  function serve() {
    if (isBusy || !requests.length) return
    isBusy = true
    var request = requests[0]
    if (request.method === 'return') resumeAfter(request.value, 'return')
    else resume(request.method, request.value)
  }

  /** @param {'resolve' | 'reject'} how @param {unknown} result */
  function answer(how, result) {
    requests.splice(0, 1)[0].outcome[how](result)
    isBusy = false
    serve()
  }

  /** @param {unknown} error */
  function raise(error) {
    resume('throw', error)
  }

  /** @param {unknown} awaited @param {string} method */
  function resumeAfter(awaited, method) {
    __wait(awaited, function (value) {
      resume(method, value)
    }, raise)
  }

  /** @param {string} method @param {unknown} [sent] */
  function resume(method, sent) {
    if (inner) return forward(inner, method, sent)
    try {
      var result = generator[method](sent)
    } catch (error) {
      return answer('reject', error)
    }
    var value = result.value
    var isSuspension = suspension && value === suspension
    suspension = undefined
    if (result.done) {
      answer('resolve', { value: value, done: true })
    } else if (!isSuspension) {
      __wait(value, function (settled) {
        answer('resolve', { value: settled, done: false })
      }, raise)
    } else if (value.isDelegation) {
      forward(value.value, 'next', undefined)
    } else {
      resumeAfter(value.value, 'next')
    }
  }

  /**
   * Forwards a request to the iterator of a `yield*`.
   * @param {{ iterator: any, next: any }} to @param {string} name @param {unknown} sent
   */
  function forward(to, name, sent) {
    inner = undefined
    try {
      var method = name === 'next' ? to.next : to.iterator[name]
      var cannotThrow = name === 'throw' && isMissing(method)
      if (cannotThrow) method = to.iterator.return
      var isAbsent = name !== 'next' && isMissing(method)
      var pending = isAbsent ? sent : cannotThrow ? method.call(to.iterator) : method.call(to.iterator, sent)
    } catch (error) {
      return raise(error)
    }
    function refuse() {
      raise(new TypeError("The iterator does not provide a 'throw' method"))
    }
    if (isAbsent) return cannotThrow ? refuse() : resumeAfter(sent, 'return')
    __wait(pending, cannotThrow ? refuse : function (result) {
      try {
        var done = __iteratorResult(result).done
        var value = result.value
      } catch (error) {
        return raise(error)
      }
      if (done) return resume(name === 'return' ? name : 'next', value)
      inner = to
      answer('resolve', { value: value, done: false })
    }, raise)
  }

  return Object.defineProperty(Object.create(getAsyncGeneratorPrototype()), '_resume', {
    /** @param {string} method @param {unknown} value */
    value: function (method, value) {
      var outcome = __deferred()
      requests.push({ method: method, value: value, outcome: outcome })
      serve()
      return outcome.promise
    },
  })
}

/**
 * The state of a `for await`. The loop itself awaits what `next` returns, and `value` after `close`.
 * @param {unknown} iterable
 */
export function __forAwait(iterable) {
  var source = getAsyncIterator(iterable)
  var isOpen = false
  /** @type {[unknown] | undefined} */
  var failure
  return {
    value: undefined,
    next: function () {
      isOpen = false
      return source.next.call(source.iterator)
    },
    /** @param {any} result */
    step: function (result) {
      if (__iteratorResult(result).done) return false
      this.value = result.value
      return (isOpen = true)
    },
    /** @param {unknown} error */
    fail: function (error) {
      failure = [error]
    },
    close: function () {
      var method = isOpen ? source.iterator.return : undefined
      if (isMissing(method)) return false
      this.value = method.call(source.iterator)
      return true
    },
    rethrow: function () {
      if (failure) throw failure[0]
    },
  }
}
