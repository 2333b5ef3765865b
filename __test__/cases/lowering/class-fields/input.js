const Invoice = class {
  static table = this.name.toLowerCase()
  static self = () => Invoice
}
class Base {
  set shadowed(v) {
    log('setter ran')
  }
  static origin = 'base'
}
const value = 'outer'
class Derived extends (log('parent'), Base) {
  [log('a')] = log('a value')
  static [log('b')] = super.origin;
  [log('c')]() {}
  shadowed = value
  handler = () => this.shadowed
  static {
    log('block', this.b, Derived.name)
  }
  constructor(value) {
    if (value) super()
    else super()
    log('constructor')
  }
}
const created = new Derived('argument')
log(
  Invoice.table,
  Invoice.self() === Invoice,
  created,
  created.handler(),
  created.handler.name,
  [
    class {
      static x
    },
  ][0].name,
)
log(
  new (class {
    early = 1
    constructor(seen = this.early) {
      this.seen = seen
    }
  })(),
)
;(async () => {
  class Slow {
    static [await 'key'] = 1;
    [await 'other'] = 2
  }
  log(Slow.key, new Slow())
})()
