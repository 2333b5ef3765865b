import { count, next } from './count.js'
export function f() {
  const x = next()
  return [count, x]
}
console.log(f())
