export { Counter, type CounterProps } from './counter/Counter'
export { formatCount } from './format/count'
export type { Unit } from './format/unit'
