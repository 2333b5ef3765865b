export * from './override.js'
export * from './base.js'
