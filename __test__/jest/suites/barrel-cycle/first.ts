import { seenBySecond } from './second'
export function hoisted() { return 'hoisted' }
export const constant = 'constant'
export class Late {}
export { seenBySecond }
