let count = 0
const increment = () => ++count
class Calls {
  field = increment()
  constructor(a = increment()) {
    log(this.field, a)
  }
}
class Reads {
  field = count++
  constructor({ a = count } = {}) {
    log(this.field, a)
  }
}
class Writes {
  field = count
  constructor(first, a = count++) {
    log(this.field, a)
  }
}
;(new Calls(), new Reads(), new Writes())
log(Calls.length, Writes.length)
