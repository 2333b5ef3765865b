import x from './x.cjs'
console.log(typeof x)
