const log = (...values: any[]) => console.log('hoisted', JSON.stringify(values))
import * as all from './lib-hoisted.js'
log(Object.entries(all).sort())
