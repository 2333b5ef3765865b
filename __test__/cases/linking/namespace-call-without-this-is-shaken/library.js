const curry = f =>
  function () {
    return f.apply(this, arguments)
  }
function Box() {}
Box.prototype.get = function () {
  return this.unused
}
export const curried = curry(a => new Box(a)),
  arrow = () => 1,
  unused = 'UNUSED'
const prototype = {
  get() {
    return this.unused
  },
}
export let assigned
assigned = curry(() => Object.create(prototype))
export function plain() {
  return class {
    method() {
      return this.unused
    }
  }
}
