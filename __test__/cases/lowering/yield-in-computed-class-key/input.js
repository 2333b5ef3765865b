const readers = [],
  classes = []
function* define() {
  for (const id of [1, 2]) {
    classes.push(
      class Own {
        #id = id
        #double() {
          return this.#id * 2
        }
        field;
        [yield (readers.push(object => [object.#id, object.#double(), object instanceof Own]), 'key')]() {}
      },
    )
    readers.push({
      __proto__: { id },
      [yield]: 0,
      read() {
        return super.id
      },
    })
  }
}
log(
  [...define()].length,
  readers[0](new classes[0]()),
  readers[2](new classes[1]()),
  readers[1].read(),
  readers[3].read(),
)
