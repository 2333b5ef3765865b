const log = (...values: any[]) => console.log('use', JSON.stringify(values))
import a from './late.cjs'
import b from './merged.cjs'
log(a, b)
