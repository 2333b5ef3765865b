// Returns a function that makes the script loader fetch chunks without evaluating them.

(function (/** @type {{ fetch: Function }} */ chunks, /** @type {string[]} */ ids) {
  return function (/** @type {number[]} */ indices) {
    indices.forEach(function (index) {
      // `chunks.load` requests the chunk again, and reports the failure.
      chunks.fetch(ids[index], function () {});
    });
  };
});
