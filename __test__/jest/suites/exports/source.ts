export let count = 0, previous = -1
export let first: number, rest: number[], key: string
export { count as alias }
export const increment = (exports?: unknown) => (previous = count++)
export function assignPatterns() {
  ;[first, ...rest] = [1, 2, 3]
  ;({ count = 7 } = {} as any)
  for (key in { last: 1 });
}
export function getThis(this: unknown) {
  return this
}
export const double = (value: number) => value * 2, quadruple = (value: number) => double(double(value))
const replaceClass = (target: any): any => class Replacement extends target {}
@replaceClass export class Decorated {}
export enum Kind { A }
export namespace Space { export const value = 1 }
if (count === 0) { var nested = 'nested' }
export { nested }
export interface Shape {}
