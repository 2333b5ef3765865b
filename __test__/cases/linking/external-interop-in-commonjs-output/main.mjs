import a, * as all from 'esm'
import b from 'marked'
console.log(a, all.named, b.default)
