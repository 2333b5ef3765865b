import './inner.js'
console.log('lazy')
export let value = 1
export function bump() {
  value++
}
