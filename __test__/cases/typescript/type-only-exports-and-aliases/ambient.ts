const log = (...values: any[]) => console.log('ambient', JSON.stringify(values))
import * as all from './lib-ambient.js'
log(Object.entries(all).sort())
