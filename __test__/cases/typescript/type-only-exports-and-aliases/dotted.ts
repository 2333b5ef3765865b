const log = (...values: any[]) => console.log('dotted', JSON.stringify(values))
import * as all from './lib-dotted.js'
log(Object.entries(all).sort())
