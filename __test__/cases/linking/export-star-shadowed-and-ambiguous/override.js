export * from './base.js'
export const x = 1
