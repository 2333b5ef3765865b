// Loads the chunks of a split build as plain scripts. Every entry has a copy, and the copies share their state.

/**
 * @typedef {(exports: any, chunks: Chunks) => unknown} Factory
 * @typedef {((id: string) => unknown) & { base: string, fetch: Function, load: (ids: string[]) => Promise<unknown> }} Chunks
 */

(function (
  /** @type {string} */ globalName,
  /** @type {string} */ base,
  /** @type {number} */ isRelative,
  /** @type {number} */ timeout,
  /** @type {string} */ crossOrigin,
  /** @type {string[]} */ needed,
  /** @type {Factory} */ entry
) {
  // @ts-expect-error The type checker has only Node's global types.
  var root = /** @type {any} */ (self);
  var page = root.document;
  var own = page && page.currentScript;
  var registered = (root[globalName] = root[globalName] || []);
  if (isRelative) base = ((own && own.src) || "" + root.location).replace(/[^/]*([?#].*)?$/, "") + base;
  // Two apps can have the same chunk; the base URL distinguishes them.
  while (base !== (base = base.replace(/[^/]+\/\.\.\//, "")));
  var state = registered[base + "/"] || (registered[base + "/"] = {});

  /** @param {string} id @returns {any} The chunk's id, its factory, and optionally the ids of its dependencies. */
  function findChunk(id) {
    for (var index = registered.length; index--; ) if (registered[index][0] === id) return registered[index];
  }

  /** @param {string} id */
  function chunks(id) {
    var known = state["=" + id];
    if (!known) {
      known = state["=" + id] = [{}];
      try {
        known[0] = findChunk(id)[1].call(void 0, known[0], chunks) || known[0];
      } catch (error) {
        known[1] = error;
      }
    }
    if (1 in known) throw known[1];
    return known[0];
  }

  /** @param {string} id @param {(error?: Error) => void} done */
  function fetch(id, done) {
    if (findChunk(id)) return done();
    if (state[id]) return state[id].push(done);
    var waiting = (state[id] = [done]);
    var url = base + id;
    /** @type {any} */
    var script, /** @type {any} */ timer;
    /** @param {string} type */
    function finish(type) {
      /** @type {any} */
      var error;
      if (script) {
        clearTimeout(timer);
        script.onload = script.onerror = null;
        if (script.parentNode) script.parentNode.removeChild(script);
      }
      if (!findChunk(id)) {
        error = Error("Loading chunk " + id + " failed (" + type + ": " + url + ")");
        error.name = "ChunkLoadError";
        error.type = type;
        error.request = url;
      }
      state[id] = 0;
      while (waiting.length) /** @type {typeof done} */ (waiting.shift())(error);
    }
    if (page) {
      script = page.createElement("script");
      if (own && own.nonce) script.nonce = own.nonce;
      if (crossOrigin) script.crossOrigin = crossOrigin;
      script.onload = finish.bind(0, "missing");
      script.onerror = finish.bind(0, "error");
      timer = setTimeout(finish, timeout, "timeout");
      script.src = url;
      page.head.appendChild(script);
    } else {
      var outcome = "missing";
      try {
        root.importScripts(url);
      } catch (ignored) {
        outcome = "error";
      }
      finish(outcome);
    }
  }

  /** @param {string[]} ids @param {(error?: any) => void} done */
  function fetchAll(ids, done) {
    var left = ids.length + 1;
    /** @param {Error} [error] */
    function arrived(error) {
      if (left && !(left = error ? 0 : left - 1)) done(error);
    }
    ids.forEach(function (id) {
      fetch(id, arrived);
    });
    arrived();
  }

  /** @param {string[]} ids */
  function load(ids) {
    return new Promise(function (resolve, reject) {
      fetchAll(ids, function (error) {
        if (error) reject(error);
        else resolve(ids[0]);
      });
    });
  }

  /** The first of `ids` is the imported chunk. Its dependencies are the rest, or are listed in it. @param {string[]} ids */
  chunks.load = function (ids) {
    return load(ids)
      .then(function (id) {
        return load([id].concat(findChunk(id)[2] || []));
      })
      .then(chunks);
  };

  chunks.base = base;
  chunks.fetch = fetch;

  fetchAll(needed, function (error) {
    if (error) throw error;
    entry({}, chunks);
  });
});
