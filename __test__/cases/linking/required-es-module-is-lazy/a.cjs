console.log('first')
const b = require('./b.mjs')
console.log(b.sum(), b === require('./b.mjs'), b.text)
