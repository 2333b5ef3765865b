import bytes from "./empty.wasm";
console.log(WebAssembly.validate(bytes));
