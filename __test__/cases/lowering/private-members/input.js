class Counter {
  #count = 0
  static #created = 0
  #big = 1n
  constructor() {
    Counter.#created++
  }
  get #double() {
    return this.#count * 2
  }
  set #double(v) {
    this.#count = v / 2
  }
  #tag(strings) {
    return this.#count + strings[0]
  }
  run(other) {
    log(
      this.#count++,
      ++this.#count,
      (this.#double += 2),
      (this.#count **= 2),
      (this.#count ||= 7),
      String(--this.#big),
    )
    ;[this.#count, { x: this.#double = 8 }] = [1, {}]
    for (this.#count of [5]);
    log(
      this.#tag`!`,
      other?.#count,
      other?.#tag(['?']),
      this.#tag?.(['.']),
      #count in this,
      #tag in {},
      Counter.#created,
      this.#tag.name,
    )
    attempt(() => ({}).#count)
    attempt(() => {
      this.#tag = 1
    })
  }
}
new Counter().run()
new Counter().run(new Counter())
const classes = []
for (let i = 0; i < 2; i++)
  classes.push(
    class {
      #id = i
      static has(o) {
        return #id in o
      }
    },
  )
log(classes[0].has(new classes[0]()), classes[0].has(new classes[1]()))
let item
class Reassigned {
  get #method() {
    item = null
    return function () {
      return this instanceof Reassigned
    }
  }
  run() {
    item = this
    return item.#method()
  }
  static #rename() {
    Reassigned = 1
  }
  static rename() {
    this.#rename()
  }
}
log(new Reassigned().run())
attempt(() => Reassigned.rename())
