import { f as g } from './b'
function f() {}
console.log(f.name, g.name)
