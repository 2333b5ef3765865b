// Namespace objects, module wrappers, and interop between ES modules and CommonJS.

export var __defProp = Object.defineProperty;
var __hasOwn = Object.prototype.hasOwnProperty;

/** @type {() => object} */
export var __createNamespace = () => {
  var namespace = Object.create(null);
  return typeof Symbol === "function" && Symbol.toStringTag ? __defProp(namespace, Symbol.toStringTag, { value: "Module" }) : namespace;
};

/** @type {(target: object, getters: Record<string, () => unknown>) => void} */
export var __export = (target, getters) => {
  for (var name in getters) __defProp(target, name, { get: getters[name], enumerable: true });
};

/** @type {(target: object, source: any, skipped?: string) => object} */
var __forward = (target, source, skipped) => {
  if (Object(source) === source) {
    Object.getOwnPropertyNames(source).forEach((name) => {
      if (name !== skipped && !__hasOwn.call(target, name)) {
        __defProp(target, name, { get: () => source[name], enumerable: {}.propertyIsEnumerable.call(source, name) });
      }
    });
  }
  return target;
};

/** `export * from` a module whose exports are known only at run time. @type {(target: object, source: any, copy?: object) => void} */
export var __reExport = (target, source, copy) => {
  __forward(target, source, "default");
  if (copy) __forward(copy, source, "default");
};

/** Converts CommonJS exports to a namespace object. Node ignores `__esModule`. @type {(value: any, asNode?: 1) => object} */
export var __toESM = (value, asNode) => {
  var target = value == null ? {} : Object.create(Object.getPrototypeOf(value));
  if (asNode || !value || !value.__esModule) __defProp(target, "default", { value: value, enumerable: true });
  __forward(target, value);
  // An inherited `then` is not an export, and `import()` must not treat the namespace as a thenable.
  return "then" in target && !__hasOwn.call(target, "then") ? __defProp(target, "then", {}) : target;
};

/** Returns the namespace that Node's `import` creates for a module that was loaded with `require`. @type {(value: any) => object} */
export var __externalToESM = (value) =>
  value && !Object.getPrototypeOf(value) && !Object.isExtensible(value) && value[Symbol.toStringTag] === "Module" ? value : __toESM(value, 1);

/** `import()` for an engine without it. @type {(load: (path: string) => unknown, path: unknown) => Promise<object>} */
export var __importComputed = (load, path) => new Promise((resolve) => resolve(String(path))).then((path) => __toESM(load(path)));

/** The namespace of `import defer`. A symbol or `then` as the key does not run the module. @type {(load: () => any) => object} */
export var __deferNamespace = (load) => {
  /** @type {any} */
  var loaded;
  var target = __defProp(Object.create(null), Symbol.toStringTag, { value: "Deferred Module" });
  var select = (/** @type {string | symbol} */ key) => (typeof key === "symbol" || key === "then" ? target : loaded || (loaded = load()));
  return new Proxy(target, {
    get: (_, key) => select(key)[key],
    has: (_, key) => key in select(key),
    ownKeys: () => Object.keys(select("")).filter((key) => key !== "then").concat(/** @type {any} */ (Symbol.toStringTag)),
    getOwnPropertyDescriptor: (_, key) =>
      select(key) === target
        ? Object.getOwnPropertyDescriptor(target, key)
        : __hasOwn.call(loaded, key) ? { value: loaded[key], writable: true, enumerable: true, configurable: true } : void 0,
    set: () => false,
    defineProperty: () => false,
  });
};

/** Converts the namespace of an ES module to CommonJS exports. @type {(namespace: object) => object} */
export var __toCommonJS = (namespace) => __forward(__defProp({}, "__esModule", { value: true }), namespace);

/** @type {Map<object, object> | undefined} */
var __requiredModules;

/** Each `require` of an ES module returns the same object. @type {(namespace: object) => object | undefined} */
export var __required = (namespace) => {
  if (typeof Map === "undefined") return __toCommonJS(namespace);
  if (!__requiredModules) __requiredModules = new Map();
  if (!__requiredModules.has(namespace)) __requiredModules.set(namespace, __toCommonJS(namespace));
  return __requiredModules.get(namespace);
};

/**
 * As in Node, a module that throws runs again on the next `require`.
 * @type {(run: (exports: any, module: { exports: any }) => void, module?: any) => () => unknown}
 */
export var __commonJS = (run, module) => () => {
  if (!module) {
    try {
      run((module = { exports: {} }).exports, module);
    } catch (error) {
      module = 0;
      throw error;
    }
  }
  return module.exports;
};

/**
 * An ES module runs once, and one that throws rethrows the same error to every importer.
 * @type {(run: any, thrown?: [unknown]) => () => void}
 */
export var __esm = (run, thrown) => () => {
  if (thrown) throw thrown[0];
  try {
    if (run) run((run = 0));
  } catch (error) {
    thrown = [error];
    throw error;
  }
};

/** @type {<T>(target: T, name: string) => T} */
export var __name = (target, name) => __defProp(target, "name", { value: name, configurable: true });
