class Failure extends Error {
  get code() {
    return 7
  }
}
class Base {
  static of(...items) {
    return new this(items)
  }
  constructor(items) {
    this.items = items
  }
  get size() {
    return this.items.length
  }
}
class List extends Base {
  *[Symbol.iterator]() {
    yield* this.items
  }
  get size() {
    return super.size + 0.5
  }
}
const [first, ...rest] = List.of(...'abc'),
  later = []
for (const item of rest) later.push(() => `${first}${item}`)
print(
  later.map(f => f()),
  List.of(1).size,
  new Failure('m') instanceof Failure,
  new Failure('m').message,
  new Failure().code,
)
