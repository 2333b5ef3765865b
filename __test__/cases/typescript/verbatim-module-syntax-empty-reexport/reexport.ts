const log = (...values: any[]) => console.log('reexport', JSON.stringify(values))
export {} from './setup.js'
log()
