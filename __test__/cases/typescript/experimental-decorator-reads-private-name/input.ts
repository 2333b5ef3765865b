const dec = (value: number) => () => {
  log(value)
}
class Box {
  static #size = 3
  put(@dec(Box.#size) item: any) {}
}
