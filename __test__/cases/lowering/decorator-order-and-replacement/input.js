const logDecorator = (value, { kind, name, addInitializer }) => {
  log(kind, name)
  addInitializer(() => log('init', name))
}
const tools = {
  factor: 2,
  scale(value, context) {
    const factor = this.factor
    return initial => initial * factor
  },
}
const addSuffix = method =>
  function () {
    return method.call(this) + '!'
  }
const extend = (Base, context) => {
  context.metadata.seen = true
  return class extends Base {
    extra = 1
  }
}
@extend
class Widget {
  @logDecorator @tools.scale size = 4
  @logDecorator static accessor count = 1
  @addSuffix #name() {
    return 'w'
  }
  describe() {
    return [this.#name(), this instanceof Widget, Widget.count++]
  }
  static created = new this().extra
}
log(
  new Widget().describe(),
  new Widget().size,
  Widget.created,
  Widget[Symbol.metadata ?? Symbol.for('Symbol.metadata')],
)
