import { mode } from './mode.mjs'
export const snapshot = [mode]
