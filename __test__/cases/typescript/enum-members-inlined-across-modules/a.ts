import { E } from './e'
enum F {
  S = E.S,
  N = E.N,
  M,
}
console.log(JSON.stringify(F), E.N.toFixed(1))
