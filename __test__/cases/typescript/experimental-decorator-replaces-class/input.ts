const wrap = (Base: any): any =>
  class extends Base {
    wrapped = true
  }
const readValue = (read: Function) => (target: any) => {
  log(read(new target.constructor()))
}
@wrap
class Model {
  #id = 3
  static early = new Model()
  @readValue((item: Model) => item.#id) copy() {
    return new Model()
  }
}
log(Model.early, new Model().copy())
