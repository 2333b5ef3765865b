import { units } from './units.mjs'
const tables = [units]
export const toSeconds = minutes => minutes * tables[0].minute
