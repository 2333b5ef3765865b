// Classes as functions, and `super`.

import { __setPrototype, __spreadProps } from './objects.js'
import { __construct } from './operators.js'
import { __isObject, __publicField, __toKey } from './properties.js'

/**
 * @param {any} self
 * @param {Function} constructor
 */
export function __classCheck(self, constructor) {
  // Avoids `instanceof`, which the class may override with `Symbol.hasInstance`.
  if (Object.prototype.isPrototypeOf.call(constructor.prototype, self)) return
  // `Reflect.construct` with an unrelated `newTarget` passes an empty instance of `newTarget`.
  if (!__isObject(self) || Object.getPrototypeOf(self) === Object.prototype || Object.getOwnPropertyNames(self).length) {
    throw new TypeError("Class constructor cannot be invoked without 'new'")
  }
}

/**
 * @param {any} constructor
 * @param {any} parent
 */
export function __inherits(constructor, parent) {
  if (parent !== null && typeof parent !== 'function') {
    throw new TypeError('Class extends value ' + String(parent) + ' is not a constructor or null')
  }
  constructor.prototype = Object.create(parent && parent.prototype, {
    constructor: { value: constructor, writable: true, configurable: true },
  })
  if (!parent || __setPrototype(constructor, parent)) return
  // Internet Explorer 10 cannot set the prototype of `constructor`, so the static members are copied.
  for (var keys = Object.getOwnPropertyNames(parent), i = 0; i < keys.length; i++) {
    var descriptor = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(parent, keys[i]))
    if (descriptor.configurable && keys[i] !== 'name') Object.defineProperty(constructor, keys[i], descriptor)
  }
  Object.defineProperty(constructor, '__proto__', { value: parent, configurable: true })
}

/**
 * @param {object} target
 * @param {object} methods
 */
export function __defineMethods(target, methods) {
  __spreadProps(target, methods, true)
}

/** @param {any} home */
function parentOf(home) {
  return (!Object.setPrototypeOf && typeof home === 'function' && home.__proto__) || Object.getPrototypeOf(home)
}

/** @type {boolean | undefined} */
var isReflectComplete

/** A polyfill cannot give a built-in object another prototype, and Duktape's `Reflect` takes no receiver. */
function hasReflect() {
  if (isReflectComplete !== undefined) return isReflectComplete
  try {
    return (isReflectComplete = Boolean.prototype.valueOf.call(Reflect.construct(Boolean, [true], function () {})))
  } catch (ignored) {
    return (isReflectComplete = false)
  }
}

/**
 * Returns a `newTarget` that makes `Reflect.construct` create an object that inherits from `prototype`.
 * @param {any} prototype
 */
function getNewTarget(prototype) {
  var constructor = prototype.constructor
  if (typeof constructor === 'function' && constructor.prototype === prototype) return constructor
  function NewTarget() {}
  NewTarget.prototype = prototype
  return NewTarget
}

/**
 * `super(...args)` in `constructor`, which was called with `self` as its `this`.
 * @param {Function} constructor
 * @param {any} self
 * @param {any} args
 */
export function __superCall(constructor, self, args) {
  var parent = parentOf(constructor)
  var prototype = Object.getPrototypeOf(self)
  if (hasReflect()) return Reflect.construct(parent, args, getNewTarget(prototype))
  if (parent !== Object && /\[native code]\s*}\s*$/.test(Function.prototype.toString.call(parent))) {
    // A built-in constructor ignores `this` and returns a new object.
    var made = __construct(parent, args)
    return __setPrototype(made, prototype) ? made : __spreadProps(self, made, true)
  }
  var result = parent === Object ? self : parent.apply(self, args)
  return __isObject(result) ? result : self
}

/** @param {unknown} self */
export function __assertThis(self) {
  if (self === undefined) throw new ReferenceError("Must call super constructor before accessing 'this' or returning")
  return self
}

/**
 * @param {unknown} self
 * @param {unknown} earlier
 */
export function __bindThis(self, earlier) {
  if (earlier !== undefined) throw new ReferenceError('Super constructor may only be called once')
  return self
}

/**
 * @param {unknown} returned
 * @param {unknown} self
 */
export function __constructorResult(returned, self) {
  if (__isObject(returned)) return returned
  if (returned !== undefined) throw new TypeError('Derived constructors may only return object or undefined')
  return __assertThis(self)
}

/**
 * @param {object} home
 * @param {any} key
 */
function findInherited(home, key) {
  var object = parentOf(home)
  if (object === null) throw new TypeError('Cannot use a property of null')
  for (var descriptor; object && !descriptor; object = Object.getPrototypeOf(object)) {
    descriptor = Object.getOwnPropertyDescriptor(object, key)
  }
  return descriptor
}

/**
 * @param {unknown} self
 * @param {any} key
 * @param {object} home
 */
export function __superGet(self, key, home) {
  if (hasReflect()) return Reflect.get(parentOf(home), key, self)
  var descriptor = findInherited(home, __toKey(key))
  return descriptor && (descriptor.get ? descriptor.get.call(self) : descriptor.value)
}

/**
 * @param {any} self
 * @param {any} key
 * @param {unknown} value
 * @param {object} home
 */
function setInherited(self, key, value, home) {
  if (hasReflect()) return Reflect.set(parentOf(home), key, value, self)
  var inherited = findInherited(home, key)
  if (inherited && inherited.set) return inherited.set.call(self, value), true
  var own = Object.getOwnPropertyDescriptor(self, key)
  if ((inherited && !inherited.writable) || (own ? !own.writable : !Object.isExtensible(self))) return false
  if (own) self[key] = value
  else __publicField(self, key, value)
  return true
}

/**
 * @param {unknown} self
 * @param {unknown} key
 * @param {unknown} value
 * @param {object} home
 * @param {boolean} [isSloppy]
 */
export function __superSet(self, key, value, home, isSloppy) {
  key = __toKey(key)
  if (!setInherited(self, key, value, home) && !isSloppy) {
    throw new TypeError("Cannot assign to read only property '" + String(key) + "'")
  }
  return value
}

export function __superDelete() {
  throw new ReferenceError("Unsupported reference to 'super'")
}
