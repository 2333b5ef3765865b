const log = (...values: any[]) => console.log('interface', JSON.stringify(values))
import * as all from './lib-interface.js'
log(Object.entries(all).sort())
