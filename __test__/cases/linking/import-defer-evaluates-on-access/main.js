import defer * as lazy from './lazy.js'
import './eager.js'
import defer * as legacy from './legacy.cjs'
import defer * as unused from './unused.js'
console.log(lazy[Symbol.toStringTag], lazy.then)
lazy.bump()
console.log(lazy.value, Object.keys(lazy).join(), 'value' in lazy, legacy.name)
import.defer('./later.js').then(later => {
  console.log('resolved')
  console.log(later.default)
})
