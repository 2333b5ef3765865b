import value from './c.cjs'
import './b.js'
console.log(value.default)
