const createIterable = name => ({
  [Symbol.iterator]: () => ({
    next: () => ({ value: void log(name, 'pull') }),
    return: () => ({ item: log(name, 'close') }),
  }),
})
const [] = createIterable('empty'),
  [, one] = createIterable('two')
const [[] = createIterable('nameless')] = []
const [a = log('a'), [b = log('b')] = createIterable('inner')] = createIterable('outer')
attempt(() => {
  const [{ c }] = createIterable('throws')
})
const target = () => log('target', {})
;[target().x, target().y = log('y')] = createIterable('members')
function* pause() {
  ;[a.z = yield] = createIterable('paused')
}
const paused = pause()
paused.next()
paused.return()
let x = 1,
  y = 2
log(([x, y] = [y, x]), x, y)
const [first, ...[second, ...others]] = 'wxyz',
  { f = () => {}, g: { length } = 'abc' } = {}
log(first, second, others, f.name, length)
attempt(() => {
  const {} = null
})
try {
  throw { message: 'm' }
} catch ({ message, ...more }) {
  log(message, more)
}
