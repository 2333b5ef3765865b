import source a from './a.wasm'
import.source('./a.wasm').then(b => console.log(a instanceof WebAssembly.Module, a === b))
