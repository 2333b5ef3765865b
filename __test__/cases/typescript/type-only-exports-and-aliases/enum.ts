const log = (...values: any[]) => console.log('enum', JSON.stringify(values))
import * as all from './lib-enum.js'
log(Object.entries(all).sort())
