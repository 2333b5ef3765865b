import type { Shape as A } from './lib.js'
export default A
export const other = 1
