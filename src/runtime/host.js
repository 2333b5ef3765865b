// Fallbacks for features that the output format or platform does not provide.

/** @param {string} path */
function __missingRequire(path) {
  // A script may define `require` after the bundle has loaded.
  if (typeof require !== "undefined") return require(path);
  throw Error('Dynamic require of "' + path + '" is not supported');
}

export var __require = typeof require !== "undefined" ? require : __missingRequire;

export var __emptyImportMeta = {};

/** `import.meta` in a classic script or worker. `currentScript` is set only while the script first runs. */
export var __scriptMeta = {
  // @ts-expect-error The type checker has only Node's global types.
  url: (typeof document !== "undefined" && document.currentScript && document.currentScript.src) || (typeof location !== "undefined" ? location.href : void 0),
};

/** Keyed by entry point index. @type {Record<number, unknown>} */
var __mainEntries = {};

/** @type {(index: number, isMain: unknown) => unknown} */
export var __setMain = (index, isMain) => (__mainEntries[index] = isMain);

/** @type {(index: number) => boolean} */
export var __isMain = (index) => !!__mainEntries[index];

/** `module.parent` in a module other than the main module: the output file's module replaces the real parent. */
export var __parentModule = typeof module !== "undefined" ? module : { exports: {}, children: [], paths: [] };

/** `import.meta` as a value, with `main` set to `isMain`. @type {(meta: any, isMain: boolean) => object} */
export var __withMain = (meta, isMain) => {
  if (meta.main === isMain) return meta;
  var key = isMain + meta.url;
  return __importMetas[key] || (__importMetas[key] = Object.assign(Object.create(null), meta, { main: isMain }));
};

/** @type {Record<string, object>} */
var __importMetas = {};

/** `import.meta.resolve`. @type {(specifier: string, filename: string) => string} */
var __resolveAsUrl = (specifier, filename) => {
  var url = require("url");
  if (/^(\.{0,2}\/|\.\.?$|[a-z][\w+.-]*:)/i.test(specifier)) return new url.URL(specifier, url.pathToFileURL(filename)).href;
  var resolved = require("module").createRequire(filename).resolve(specifier);
  return resolved === specifier ? "node:" + resolved : url.pathToFileURL(resolved).href;
};

/** `import.meta` in CommonJS output for Node. @type {(filename: string) => object} */
export var __importMeta = (filename) =>
  __importMetas[filename] ||
  (__importMetas[filename] = {
    dirname: require("path").dirname(filename),
    filename: filename,
    resolve: (/** @type {string} */ specifier) => __resolveAsUrl(specifier, filename),
    url: require("url").pathToFileURL(filename).href,
  });

/** @type {(base64: string) => Uint8Array} */
export var __toBinary = (base64) => {
  var digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  var values = new Uint8Array(128);
  for (var digit = 0; digit < 64; digit++) values[digits.charCodeAt(digit)] = digit;
  var padding = base64.indexOf("=");
  var bytes = new Uint8Array((((padding < 0 ? base64.length : padding) * 3) / 4) | 0);
  for (var from = 0, to = 0, bits = 0; to < bytes.length; from++) {
    bits = (bits << 6) | values[base64.charCodeAt(from)];
    if (from % 4) bytes[to++] = bits >> (6 - 2 * (from % 4));
  }
  return bytes;
};
