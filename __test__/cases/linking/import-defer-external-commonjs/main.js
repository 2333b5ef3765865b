import defer * as lazy from 'lazy'
console.log('main')
console.log(lazy.a)
