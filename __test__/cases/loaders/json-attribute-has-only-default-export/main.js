import * as all from './a.json' with { type: 'json' }
console.log(Object.keys(all).join())
