const source = { [Symbol.iterator]: () => ({ next: () => ({}), return: () => ({ value: log('closed') }) }) }
let target
attempt(() => ([target = missing()] = source))
