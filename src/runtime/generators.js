// Runs the state machines of lowered generators.

import { __createGeneratorFunction, __createGeneratorPrototype, __getIterator, __iteratorResult } from './iterators.js'

var NEXT = 0
var THROW = 1
var RETURN = 2
var JUMP = 3
var YIELD = 4
var DELEGATE = 5

/**
 * An active `try` statement. A label is 0 if the `catch` or `finally` block is absent or has started.
 * @typedef {{ onError: number, onExit: number, pending?: [action: number, value: any, depth: number] }} Region
 */

/**
 * The body calls one of the methods and returns its result, which is the machine itself. Any other value
 * that it returns is the generator's result.
 * @typedef {object} Machine
 * @property {number} at The label at which execution resumes.
 * @property {(label: number, value?: unknown) => Machine} yield
 * @property {(label: number, iterable: unknown) => Machine} delegate
 * @property {(label: number, depth?: number) => Machine} jump Unwinds `regions` to length `depth` first.
 * @property {(onError: number, onExit: number) => void} enter Begins a `try`.
 * @property {() => Machine} leave Ends a `finally`.
 */

/** @type {object | undefined} */
var generatorPrototype

/** The shared `prototype` of every lowered generator function. */
function getGeneratorPrototype() {
  if (generatorPrototype) return generatorPrototype
  var iteratorPrototype = 'keys' in [] ? Object.getPrototypeOf(Object.getPrototypeOf([].keys())) : {}
  return (generatorPrototype = __createGeneratorPrototype(iteratorPrototype, 'iterator', 'Generator'))
}

/** An object with the prototype chain of a generator function. */
export function __generatorFunction() {
  return __createGeneratorFunction(getGeneratorPrototype())
}

/** @param {(machine: Machine, sent: unknown) => unknown} body */
export function __generator(body) {
  /** @type {Region[]} */
  var regions = []
  /** @type {{ iterator: any, next: any } | undefined} */
  var inner
  var isRunning = false
  var isDone = false
  // The next action, its operand, and for a jump the number of regions that stay active.
  var action = NEXT
  /** @type {any} */
  var value
  var depth = 0

  /** @param {number} newAction @param {unknown} newValue @param {number} newDepth */
  function command(newAction, newValue, newDepth) {
    action = newAction
    value = newValue
    depth = newDepth
    return machine
  }

  /** @type {Machine} */
  var machine = {
    at: 0,
    yield: function (label, yielded) {
      machine.at = label
      return command(YIELD, yielded, 0)
    },
    delegate: function (label, iterable) {
      var iterator = __getIterator(iterable)
      inner = { iterator: iterator, next: iterator.next }
      machine.at = label
      return command(DELEGATE, undefined, 0)
    },
    jump: function (label, toDepth) {
      return command(JUMP, label, toDepth === undefined ? regions.length : toDepth)
    },
    enter: function (onError, onExit) {
      regions.push({ onError: onError, onExit: onExit, pending: undefined })
    },
    leave: function () {
      return command.apply(undefined, /** @type {any} */ (regions.pop()).pending)
    },
  }

  /** Finds the label at which a throw, return or jump resumes. Returns false if the generator completes. */
  function unwind() {
    while (action !== JUMP || regions.length > depth) {
      var region = regions[regions.length - 1]
      if (!region) return false
      if (action === THROW && region.onError) {
        machine.at = region.onError
        region.onError = 0
        return true
      }
      if (region.onExit) {
        machine.at = region.onExit
        region.onError = region.onExit = 0
        region.pending = [action, value, depth]
        return true
      }
      regions.pop()
    }
    machine.at = value
    return true
  }

  /**
   * Forwards the action to the iterator of a `yield*`. Returns the iterator's result, unless it is done.
   * @param {{ iterator: any, next: any }} to
   */
  function forward(to) {
    inner = undefined
    var method = action === NEXT ? to.next : to.iterator[action === THROW ? 'throw' : 'return']
    if (action !== NEXT && (method === undefined || method === null)) {
      if (action === RETURN) return
      var close = to.iterator.return
      if (close !== undefined && close !== null) __iteratorResult(close.call(to.iterator))
      throw new TypeError("The iterator does not provide a 'throw' method")
    }
    var result = __iteratorResult(method.call(to.iterator, value))
    if (!result.done) return (inner = to), result
    command(action === RETURN ? RETURN : NEXT, result.value, 0)
  }

  function run() {
    while (!isDone) {
      try {
        var result = inner && forward(inner)
        if (result) return result
        if (action !== NEXT && !unwind()) break
        result = body(machine, value)
        if (result !== machine) command(RETURN, result, 0)
        else if (action === YIELD) return { value: value, done: false }
        else if (action === DELEGATE) action = NEXT
      } catch (error) {
        command(THROW, error, 0)
      }
    }
    isDone = true
    if (action === THROW) throw value
    return { value: action === RETURN ? value : undefined, done: true }
  }

  return Object.defineProperty(Object.create(getGeneratorPrototype()), '_resume', {
    /** @param {string} method @param {unknown} sent */
    value: function (method, sent) {
      if (isRunning) throw new TypeError('Generator is already running')
      isRunning = true
      try {
        command(method === 'next' ? NEXT : method === 'throw' ? THROW : RETURN, sent, 0)
        return run()
      } finally {
        isRunning = false
      }
    },
  })
}

/**
 * A `for…in` that can be suspended.
 * @param {any} object
 */
export function __forIn(object) {
  /** @type {string[]} */
  var keys = []
  for (var key in object) keys.push(key)
  keys.reverse()
  return {
    value: '',
    step: function () {
      while (keys.length) if ((this.value = /** @type {string} */ (keys.pop())) in Object(object)) return true
      return false
    },
  }
}
