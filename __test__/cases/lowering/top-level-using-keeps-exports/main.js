import value, { Named, read } from './lib.js'
console.log(value(), Named.self === Named, read())
