// Returns a function that appends the missing style sheets to the document, and resolves when all of them apply. The
// linker inlines this at the top level of a chunk, where it reserves the names `self` and `Promise`.

(function (/** @type {string} */ base, /** @type {string[]} */ paths) {
  // @ts-expect-error The type checker has only Node's global types.
  var root = /** @type {any} */ (typeof self === "object" && self);
  var page = root.document;

  /** The state is on the link, because every chunk has its own copy of this function. @param {number} index */
  function loadStylesheet(index) {
    var url = new root.URL(paths[index], base).href;
    /** @type {any} */
    var previous = [].find.call(page.querySelectorAll("link[rel=stylesheet]"), function (/** @type {any} */ link) {
      return link.href === url;
    });
    if (previous && !previous.rbundleFailed) return previous.rbundleLoad;
    var link = page.createElement("link");
    var trusted = page.querySelector("link[rel=stylesheet][nonce],style[nonce]") || page.querySelector("[nonce]");
    if (trusted) link.nonce = trusted.nonce;
    link.rel = "stylesheet";
    link.href = url;
    // A retry keeps the position in the cascade.
    if (previous) previous.replaceWith(link);
    else page.head.appendChild(link);
    return (link.rbundleLoad = new Promise(function (resolve, reject) {
      link.onload = resolve;
      link.onerror = function () {
        link.rbundleFailed = true;
        reject(new root.TypeError("Failed to load the style sheet " + url));
      };
    }));
  }

  return function (/** @type {number[]} */ indices) {
    return Promise.all(page ? indices.map(loadStylesheet) : []);
  };
});
