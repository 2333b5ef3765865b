import item from './a.js'
console.log(item.own)
