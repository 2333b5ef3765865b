import createInstance from "./math.wasm?init";
createInstance({ "./host.js": { scale: (value) => -value } }).then((instance) => {
  console.log(instance.exports.add(1, 2), instance instanceof WebAssembly.Instance);
});
