import data, { a } from './data.json'
import other from './other.js'
console.log(data === other, a)
