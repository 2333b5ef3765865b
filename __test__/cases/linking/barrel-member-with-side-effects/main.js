import { a } from 'p'
console.log(a)
