import './b.js'
import { v1 as other } from './c.js'
console.log(((v12, v13) => other + v12 + v13)('x', 'y'))
