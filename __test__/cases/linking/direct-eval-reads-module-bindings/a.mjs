import { other } from './b.mjs'
const secret = 1
console.log(eval('secret + other'))
