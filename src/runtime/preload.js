// Returns a function that fetches ES module chunks without evaluating them. It never throws, and does nothing outside
// a document. The linker inlines this at the top level of a chunk, where it reserves the name `self`.

(function (/** @type {string} */ base, /** @type {string[]} */ paths) {
  return function (/** @type {number[]} */ indices) {
    try {
      // @ts-expect-error The type checker has only Node's global types.
      var root = /** @type {any} */ (self);
      var page = root.document;
      // `import()` inherits the nonce and the credentials mode of its script, and would fail after a failed preload.
      var script = page.querySelector("script[nonce]") || page.querySelector("[nonce]");
      indices.forEach(function (index) {
        if (!paths[index]) return;
        var link = page.createElement("link");
        var url = new root.URL(paths[index], base);
        paths[index] = "";
        if (script) link.nonce = script.nonce;
        if (page.querySelector('script[crossorigin=use-credentials][src^="' + url.origin + '/"]')) link.crossOrigin = "use-credentials";
        link.rel = "modulepreload";
        link.href = url;
        page.head.appendChild(link);
      });
    } catch (ignored) {
      // `import()` then loads the chunks itself.
    }
  };
});
