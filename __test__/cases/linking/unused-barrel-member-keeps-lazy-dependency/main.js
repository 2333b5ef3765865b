import { a } from 'p'
console.log(a)
import('./lazy.js')
