import * as math from "./math.wasm";
import { add, "lucky-number" as luckyNumber } from "./math.wasm";
console.log(Object.keys(math), add(1, 2), luckyNumber, math.memory.buffer.byteLength);
