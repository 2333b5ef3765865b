import { value as other, Map as ImportedMap } from './b.mjs'
const value = 1
function f(value2) {
  return [value, other, value2, { other }.other]
}
console.log(f(3).join(), new Map().size, ImportedMap)
