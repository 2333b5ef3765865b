import { reducer } from './main.js'
console.log(reducer.name)
