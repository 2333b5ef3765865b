// Operators, templates, and the errors of `let` and `const`.

/**
 * @param {any} base
 * @param {any} exponent
 */
export function __pow(base, exponent) {
  // Negation converts an object to a number or to a BigInt, as `**` does.
  base = -(-base)
  exponent = -(-exponent)
  if (typeof base !== 'bigint' || typeof exponent !== 'bigint') return Math.pow(base, exponent)
  if (exponent < 0) throw new RangeError('Exponent must be non-negative')
  var result = BigInt(1)
  for (var bits = exponent.toString(2), i = 0; i < bits.length; i++) {
    result *= bits[i] === '1' ? result * base : result
  }
  return result
}

/**
 * @param {(string | undefined)[]} cooked
 * @param {string[]} [raw]
 */
export function __template(cooked, raw) {
  return Object.freeze(Object.defineProperty(cooked, 'raw', { value: Object.freeze(raw || cooked.slice()) }))
}

/**
 * `new constructor(...args)`.
 * @param {any} constructor
 * @param {ArrayLike<unknown>} args
 */
export function __construct(constructor, args) {
  var bound = Function.prototype.bind.apply(constructor, /** @type {any} */ ([null].concat([].slice.call(args))))
  return new bound()
}

/** @param {string} name */
export function __uninitialized(name) {
  throw new ReferenceError("Cannot access '" + name + "' before initialization")
}

/**
 * An object whose property `_` acts as a constant.
 * @param {unknown} value
 */
export function __readOnly(value) {
  return Object.defineProperty({}, '_', {
    get: function () {
      return value
    },
    set: function () {
      throw new TypeError('Assignment to constant variable.')
    },
  })
}
