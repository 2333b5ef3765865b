import * as all from './all.mjs'
import { late } from './open.mjs'
console.log(Object.keys(all).join(), late)
