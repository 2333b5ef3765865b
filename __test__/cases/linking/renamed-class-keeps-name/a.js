import { A as B } from './b'
class A {}
console.log(A.name, B.name)
