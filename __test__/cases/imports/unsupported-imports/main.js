import "./worker.js?worker&inline";
import "./truncated.wasm";
