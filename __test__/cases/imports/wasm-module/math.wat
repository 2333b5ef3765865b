;; The text form of math.wasm.
(module
  (import "./host.js" "scale" (func $scale (param i32) (result i32)))
  (func (export "add") (param i32 i32) (result i32) (call $scale (i32.add (local.get 0) (local.get 1))))
  (memory (export "memory") 1)
  (global (export "lucky-number") i32 (i32.const 7)))
