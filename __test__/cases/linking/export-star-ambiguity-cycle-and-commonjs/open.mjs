export * from './d.cjs'
