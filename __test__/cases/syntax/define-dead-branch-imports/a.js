if (DEBUG) {
  var a = require('./missing')
}
DEBUG && import('./missing')
console.log(a)
