export * from './barrel'
export { Shape as OtherShape } from './barrel'
