import { constant, hoisted, Late } from './first'
export const seenBySecond = [hoisted(), constant, Late]
export { constant }
