import value, { named } from './c.cjs'
console.log(value, named())
