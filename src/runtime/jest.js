// Imports and exports in CommonJS output for Jest, where tests replace the properties of `exports`.

/** @type {(exports: object, name: string, value: unknown) => object} */
var __setExport = (exports, name, value) =>
  Object.defineProperty(exports, name, { value: value, writable: true, enumerable: true, configurable: true });

/** @type {(exports: object, names: string[]) => void} */
export var __declareExports = (exports, names) => {
  names.forEach((name) => __setExport(exports, name, undefined));
  Object.defineProperty(exports, "__esModule", { value: true });
};

/** Whether `name` is a re-export that its source did not have. @type {(source: any, name: string) => boolean} */
var __isUnresolved = (source, name) => {
  var descriptor = Object.getOwnPropertyDescriptor(source, name);
  return !!descriptor && !!descriptor.get && !descriptor.enumerable;
};

/**
 * A re-export follows `source[sourceName]` until a test replaces it. A name that `source` lacks is a TypeScript type,
 * so it is not enumerable; but it is still forwarded, because in an import cycle `source` may gain it later.
 * @type {(exports: object, name: string, source: any, sourceName: string) => object}
 */
export var __forwardExport = (exports, name, source, sourceName) =>
  Object.defineProperty(exports, name, {
    get: () => source[sourceName],
    set: (value) => {
      __setExport(exports, name, value);
    },
    enumerable: sourceName in Object(source) && !__isUnresolved(source, sourceName),
    configurable: true,
  });

/** `export * from` @type {(exports: object, source: any) => void} */
export var __forwardExports = (exports, source) => {
  var names = Object.getOwnPropertyNames(Object(source)).filter((name) => __isUnresolved(source, name));
  for (var key in source) names.push(key);
  names.forEach((name) => {
    var isShadowed = name === "default" || name === "__esModule" || {}.propertyIsEnumerable.call(exports, name);
    if (!isShadowed) __forwardExport(exports, name, source, name);
  });
};

/** @type {(value: any, prefersDefaultProperty?: boolean) => boolean | undefined} */
var __isEsModule = (value, prefersDefaultProperty) =>
  Object(value) === value && (value.__esModule || (prefersDefaultProperty && "default" in value));

/** Returns the object whose `default` property is the default import. @type {(value: any, prefersDefaultProperty?: boolean) => object} */
export var __importDefault = (value, prefersDefaultProperty) =>
  __isEsModule(value, prefersDefaultProperty) ? value : { default: value };

/** Does not copy `value`, so that a spy on the namespace affects the module itself. @type {(value: any, prefersDefaultProperty?: boolean) => object} */
export var __importNamespace = (value, prefersDefaultProperty) => {
  var holder = __importDefault(value, prefersDefaultProperty);
  if (holder === value || Object(value) !== value) return holder;
  // A proxy cannot report another value for a frozen property.
  var descriptor = Object.getOwnPropertyDescriptor(value, "default");
  if (descriptor && !descriptor.configurable) return Object.assign({}, value, holder);
  return new Proxy(value, {
    get: (_, name) => (name === "default" ? holder : value)[name],
    set: (_, name, replacement) => Reflect.set(name === "default" ? holder : value, name, replacement),
  });
};

/** `import()` @type {(load: (specifier: string) => unknown, specifier: unknown, prefersDefaultProperty?: boolean) => Promise<object>} */
export var __importLater = (load, specifier, prefersDefaultProperty) =>
  Promise.resolve().then(() => __importNamespace(load(String(specifier)), prefersDefaultProperty));
