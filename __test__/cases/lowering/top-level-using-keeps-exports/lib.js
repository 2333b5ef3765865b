const log = console.log
const dispose = Symbol.dispose ?? Symbol.for('Symbol.dispose'),
  asyncDispose = Symbol.asyncDispose ?? Symbol.for('Symbol.asyncDispose')
const open = (name, error) => ({
  [dispose]() {
    log('dispose', name)
    if (error) throw error
  },
})
const openAsync = name => ({
  async [asyncDispose]() {
    await 0
    log('dispose', name)
  },
})
using held = open('held')
export class Named {
  static self = Named
}
export default () => 'default'
export function read() {
  return typeof held
}
