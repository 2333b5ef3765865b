const identity = <T>(value: T) => value;

class Counter {
  #count = 1;
  #next: Counter = this;

  describe(step: typeof this.#count) {
    const copy: typeof this.#next.#count = this.#count;
    const add = (value: typeof this.#count): typeof this.#count => value + step;
    return [add(copy), identity<typeof this.#count>(5), typeof this.#count, 0 < (typeof this.#count).length, "typeof this.#count"];
  }
}

console.log(new Counter().describe(2).join());
