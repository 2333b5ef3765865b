const log = (...values: any[]) => console.log('imported', JSON.stringify(values))
import * as all from './lib-imported.js'
log(Object.entries(all).sort())
