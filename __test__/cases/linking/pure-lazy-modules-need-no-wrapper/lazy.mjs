import { toSeconds } from './convert.mjs'
import { snapshot } from './snapshot.mjs'
export const result = [toSeconds(2), ...snapshot].join()
