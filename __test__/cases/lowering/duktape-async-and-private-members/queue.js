class Store extends Map {
  add(value) {
    return super.set(this.size, value)
  }
}
export class Queue {
  #store = new Store()
  stats = { taken: 0 }
  constructor(items) {
    for (const item of items) this.#store.add(item)
  }
  #take(value) {
    this.stats.taken++
    return value * 10
  }
  async *drain() {
    for (const [, value] of this.#store) yield this.#take(await value)
  }
}
