class Base {
  set watched(value) {
    log('setter', value)
  }
  static set shared(value) {
    log('static setter', value)
  }
}
class Derived extends Base {
  unset: number
  first = this.given
  #hidden = this.first + 1
  watched = this.#hidden;
  [log('key')] = 4
  static shared = Derived.name
  constructor(public given: number) {
    super()
  }
}
log(new Derived(1))
