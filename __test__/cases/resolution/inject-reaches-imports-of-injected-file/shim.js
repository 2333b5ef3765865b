export { greet } from './greet'
const name = 'shim'
export { name as 'config.name' }
