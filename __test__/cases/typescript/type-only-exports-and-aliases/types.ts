const log = (...values: any[]) => console.log('types', JSON.stringify(values))
import * as all from './lib-types.js'
log(Object.entries(all).sort())
