class Shape {
  constructor(sides) {
    this.sides = sides
    this.created = new.target.name
  }
  get kind() {
    return 'shape'
  }
  set kind(v) {
    this.label = v
  }
  static create(...args) {
    return new this(...args)
  }
  *[Symbol.iterator]() {
    yield this.sides
  }
}
class Square extends Shape {
  constructor(early = false) {
    const readValue = () => this
    if (early) attempt(readValue)
    super(4)
    super.kind = 'set'
  }
  get kind() {
    return super.kind + '/square'
  }
  static create() {
    return super.create(true)
  }
  async later() {
    return (() => super.kind)()
  }
}
const square = Square.create()
log(square, square.kind, [...square], Object.keys(Shape.prototype), square instanceof Shape, Square.name, Square.length)
square.later().then(log)
attempt(() => Shape(1))
attempt(
  () =>
    new (class extends Shape {
      constructor() {}
    })(),
)
attempt(
  () =>
    new (class extends Shape {
      constructor() {
        return { other: 1 }
      }
    })(),
)
class Failure extends Error {
  get code() {
    return 7
  }
}
class Stack extends Array {
  top() {
    return this[this.length - 1]
  }
}
class Table extends Map {}
log(
  new Failure('m').message,
  new Failure() instanceof Failure,
  new Failure().code,
  Stack.of(1, 2).top(),
  new Table([[1, 2]]).get(1),
)
function Plain() {
  return new.target === undefined ? 'called' : undefined
}
log(Plain(), typeof new Plain())
