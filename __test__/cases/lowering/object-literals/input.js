const symbol = Symbol('s'),
  base = {
    greet() {
      return 'hi ' + this.name
    },
  }
const created = {
  __proto__: base,
  name: 'a',
  [log('k')]: log('v'),
  name: 'b',
  [symbol]() {},
  get ['x' + 1]() {
    return 1
  },
  set x1(v) {
    log('set', v)
  },
  greet() {
    return super.greet() + '!'
  },
  ['__proto__']: 5,
}
created.x1 = 2
log(Object.keys(created), created.x1, created.greet(), created[symbol].name, Object.getPrototypeOf(created) === base)
const {
  name,
  [symbol]: method,
  ...rest
} = {
  first: 0,
  ...created,
  ...null,
  get last() {
    return log('last')
  },
}
log(name, typeof method, Object.keys(rest), Object.getOwnPropertySymbols(rest).length)
