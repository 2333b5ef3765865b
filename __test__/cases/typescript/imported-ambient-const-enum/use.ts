const log = (...values: any[]) => console.log('use', JSON.stringify(values))
import { A, B } from './lib.js'
log(A.a, B.b)
