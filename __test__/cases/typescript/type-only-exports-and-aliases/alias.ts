const log = (...values: any[]) => console.log('alias', JSON.stringify(values))
import * as all from './lib-alias.js'
log(Object.entries(all).sort())
