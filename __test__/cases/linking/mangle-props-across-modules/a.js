import { o } from './b'
const { size_ } = o
console.log(size_, Object.keys(o))
