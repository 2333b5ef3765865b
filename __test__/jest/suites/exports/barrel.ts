import { double } from './source'
export { count, Shape } from './source'
export * as source from './source'
export { double }
