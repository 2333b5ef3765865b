import './b.cjs'
import './c.js'
console.log(
  (function () {
    return !this
  })(),
)
