import b from './b.cjs'
console.log(b, import.meta.url.startsWith('file:'))
