// Keys, names and plain properties.

/**
 * Returns the well-known symbol `name`, or a fallback key if the engine does not have it.
 * @param {string} name
 * @returns {any}
 */
export function __knownSymbol(name) {
  if (typeof Symbol !== 'function') return '@@' + name
  return /** @type {any} */ (Symbol)[name] || Symbol.for('Symbol.' + name)
}

/** @param {unknown} value */
export function __isObject(value) {
  return typeof value === 'object' ? value !== null : typeof value === 'function'
}

/**
 * Converts a value to a property key, once.
 * @param {any} value
 * @returns {any}
 */
export function __toKey(value) {
  if (!__isObject(value)) return typeof value === 'symbol' ? value : String(value)
  // A polyfilled symbol is an object.
  if (typeof Symbol === 'function' && value instanceof Symbol) return value
  var holder = Object.create(null)
  holder[value] = true
  return __ownKeys(holder)[0]
}

/**
 * @param {object} object
 * @returns {any[]}
 */
export function __ownKeys(object) {
  if (typeof Reflect === 'object' && Reflect.ownKeys) return Reflect.ownKeys(object)
  /** @type {any[]} */
  var names = Object.getOwnPropertyNames(object)
  return Object.getOwnPropertySymbols ? names.concat(Object.getOwnPropertySymbols(object)) : names
}

/**
 * Sets the `name` of `fn` from `key`, if the property is configurable.
 * @param {Function} fn
 * @param {any} key
 * @param {string} [prefix]
 */
export function __setName(fn, key, prefix) {
  var old = Object.getOwnPropertyDescriptor(fn, 'name')
  if (old && (!old.configurable || typeof old.value !== 'string')) return
  var name = typeof key === 'symbol' ? String(key).slice(7, -1) : String(key)
  if (name && typeof key === 'symbol') name = '[' + name + ']'
  Object.defineProperty(fn, 'name', { value: prefix ? prefix + ' ' + name : name, configurable: true })
}

/**
 * Defines a property as a field or a literal does, ignoring own and inherited setters.
 * @param {any} object
 * @param {any} key
 * @param {unknown} [value]
 */
export function __publicField(object, key, value) {
  Object.defineProperty(object, key, { value: value, writable: true, enumerable: true, configurable: true })
}

/**
 * An object whose property `_` can be assigned, in a pattern, in place of a private or `super` property.
 * @param {Function} set Called as `set(object, key, value, first, second)`.
 * @param {unknown} object
 * @param {unknown} key
 * @param {unknown} [first]
 * @param {unknown} [second]
 */
export function __assignable(set, object, key, first, second) {
  return Object.defineProperty({}, '_', {
    set: function (value) {
      set(object, key, value, first, second)
    },
  })
}
