const log = (...values: any[]) => console.log('reexport', JSON.stringify(values))
export {} from './types.js'
export { type Point } from './types.js'
import {} from './types.js'
log()
