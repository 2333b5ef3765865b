class Base {
  constructor(level) {
    this.level = level
  }
}
class Derived extends Base {
  extra = 1
}
function Unrelated() {}
function Inherits() {}
Inherits.prototype = Object.create(Derived.prototype)
for (const Class of [Base, Derived])
  for (const Target of [Unrelated, Inherits]) {
    const instance = Reflect.construct(Class, [2], Target)
    log(instance, Object.getPrototypeOf(instance) === Target.prototype)
  }
attempt(() => Base())
attempt(() => ({ Base }).Base())
attempt(() => Base.call({}))
