// Node's CommonJS variables, for ES module output. A banner may already have defined each of them.

import { createRequire as __createRequire } from "module";
import { dirname as __pathDirname } from "path";
import { fileURLToPath as __fileURLToPath } from "url";

export var __require = typeof require !== "undefined" ? require : __createRequire(import.meta.url);
export var __bundleFilename = typeof __filename !== "undefined" ? __filename : __fileURLToPath(import.meta.url);
export var __bundleDirname = typeof __dirname !== "undefined" ? __dirname : __pathDirname(__bundleFilename);

/** `require` of a relative path. `__require` may be in another chunk. @type {(url: string, path: string) => unknown} */
export var __requireFrom = (url, path) => __createRequire(url)(path);

export var __bundleModule = { exports: {}, children: [], paths: [], filename: __bundleFilename, path: __bundleDirname, require: __require };

/** `import.meta.main`, with a fallback for older versions of Node. @type {(meta: ImportMeta) => boolean} */
export var __isMainModule = (meta) => {
  if (meta.main !== void 0) return meta.main;
  try {
    return __createRequire(meta.url).resolve(process.argv[1]) === __fileURLToPath(meta.url);
  } catch (ignored) {
    return false;
  }
};
