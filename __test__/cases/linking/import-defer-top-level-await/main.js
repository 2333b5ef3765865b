import defer * as a from './a.js'
console.log('main', a.value)
