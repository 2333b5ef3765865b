export * from './all.mjs'
export const both = 1,
  b = 1
export default 1
