// Top-level await: the specification's evaluation of a module graph, for the modules that are or wait for
// an asynchronous one.

/**
 * @typedef {object} ModuleState
 * @property {() => Array<AsyncModule | (() => void)>} imports
 * @property {() => any} run
 * @property {boolean} waits Whether the module contains a top-level `await`.
 * @property {AsyncModule[]} parents The importers that wait for this module.
 * @property {Array<() => void>} listeners
 * @property {number} pending The number of imports that are still evaluating.
 * @property {number} index The depth-first search index.
 * @property {number} low The lowest `index` that is reachable in the module's cycle.
 * @property {number} order The asynchronous evaluation order; 0 if the module is not evaluating asynchronously.
 * @property {AsyncModule} [root] The root of the module's cycle, set once the whole cycle has been visited.
 * @property {[unknown]} [thrown]
 * @typedef {(() => Promise<void>) & ModuleState} AsyncModule
 */

var __moduleClock = 0;

/** @type {(module: AsyncModule) => void} */
var __notifyModule = (module) => module.listeners.splice(0).forEach((listener) => listener());

/** @type {(module: AsyncModule, error: unknown) => void} */
var __failModule = (module, error) => {
  if (module.thrown) return;
  module.thrown = [error];
  module.order = 0;
  __notifyModule(module);
  module.parents.forEach((parent) => __failModule(parent, error));
};

/** @type {(module: AsyncModule, ready: AsyncModule[]) => AsyncModule[]} */
var __readyParents = (module, ready) => {
  module.parents.forEach((parent) => {
    if (!(parent.root || parent).thrown && !--parent.pending) {
      ready.push(parent);
      if (!parent.waits) __readyParents(parent, ready);
    }
  });
  return ready;
};

/** @type {(module: AsyncModule) => void} */
var __startModule = (module) =>
  module.run().then(
    () => {
      if (module.thrown) return;
      module.order = 0;
      __notifyModule(module);
      __readyParents(module, [])
        .sort((a, b) => a.order - b.order)
        .forEach((parent) => {
          if (parent.thrown) return;
          if (parent.waits) return __startModule(parent);
          try {
            parent.run();
            parent.order = 0;
            __notifyModule(parent);
          } catch (error) {
            __failModule(parent, error);
          }
        });
    },
    (/** @type {unknown} */ error) => __failModule(module, error),
  );

/** @type {(module: AsyncModule, stack: AsyncModule[]) => void} */
var __visitModule = (module, stack) => {
  if (module.thrown) throw module.thrown[0];
  if (module.index) return;
  module.index = module.low = ++__moduleClock;
  stack.push(module);
  module.imports().forEach((imported) => {
    if (!("parents" in imported)) return imported();
    __visitModule(imported, stack);
    if (!imported.root) module.low = Math.min(module.low, imported.low);
    var awaited = imported.root || imported;
    if (awaited.thrown) throw awaited.thrown[0];
    if (awaited.order) {
      module.pending++;
      awaited.parents.push(module);
    }
  });
  if (module.pending || module.waits) {
    module.order = ++__moduleClock;
    if (!module.pending) __startModule(module);
  } else {
    module.run();
  }
  if (module.low === module.index) stack.splice(stack.lastIndexOf(module)).forEach((member) => (member.root = module));
};

/** @type {(imports: ModuleState["imports"], run: () => any, waits?: 1) => AsyncModule} */
export var __esmAsync = (imports, run, waits) => {
  var evaluate = () =>
    new Promise((/** @type {(value: void) => void} */ resolve, reject) => {
      /** @type {AsyncModule[]} */
      var stack = [];
      try {
        __visitModule(module.root || module, stack);
      } catch (error) {
        stack.forEach((member) => __failModule(member, error));
        throw error;
      }
      var root = module.root || module;
      var settle = () => (root.thrown ? reject(root.thrown[0]) : resolve());
      if (root.order) root.listeners.push(settle);
      else settle();
    });
  var module = /** @type {AsyncModule} */ (evaluate);
  module.imports = imports;
  module.run = run;
  module.waits = !!waits;
  module.parents = [];
  module.listeners = [];
  module.pending = module.index = module.order = 0;
  return module;
};
