const log = (...values: any[]) => console.log('declared', JSON.stringify(values))
import * as all from './lib-declared.js'
log(Object.entries(all).sort())
