export * from './b.js'
