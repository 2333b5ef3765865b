import * as empty from './empty.mjs'
const describe = namespace =>
  console.log(Object.getPrototypeOf(namespace), namespace[Symbol.toStringTag], Object.keys(namespace))
describe(empty)
import('./lazy.mjs')
  .then(describe)
  .then(() => import('./thenable.cjs'))
  .then(namespace => console.log(namespace.default.value))
