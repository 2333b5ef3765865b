import a from './data.json' with { type: 'json' }
import b, { list } from './data.json'
console.log(a === b, a.list === list)
