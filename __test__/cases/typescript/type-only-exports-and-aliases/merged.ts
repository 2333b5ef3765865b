const log = (...values: any[]) => console.log('merged', JSON.stringify(values))
import * as all from './lib-merged.js'
log(Object.entries(all).sort())
