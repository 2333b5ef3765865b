console.log(
  (function () {
    return !this
  })(),
)
require('./d.mjs')
