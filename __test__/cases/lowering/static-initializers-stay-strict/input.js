const frozen = Object.freeze({ a: 1 })
attempt(() => {
  class A {
    static a = frozen.a++
  }
})
attempt(() => {
  class A {
    static a = delete frozen.a
  }
})
attempt(() => {
  class A {
    static {
      undeclared = 1
    }
  }
})
class Receivers {
  static plain = function () {
    return this
  }
  static holder = {
    method() {
      return this
    },
  }
  static lazy = () => {
    frozen.a = 2
  }
}
log(typeof (0, Receivers.plain)(), typeof (0, Receivers.holder.method)())
attempt(Receivers.lazy)
attempt(() =>
  ({
    __proto__: frozen,
    write() {
      'use strict'
      super.a = 2
    },
  }).write(),
)
