function* inner() {
  try {
    log('got', yield 1)
    yield 2
  } catch (e) {
    yield 'caught ' + e
  } finally {
    yield 'cleanup'
  }
  return 'result'
}
function* outer(first = log('default')) {
  log(this.id, arguments.length, yield* inner())
  for (const key in { a: 1, b: 2 }) yield key
}
const g = outer.call({ id: 1 }, undefined, 2)
log('created')
log(g.next(), g.next('x'), g.throw('oops'), g.next(), g.next(), g.return(5), g.next())
const stopped = inner()
log(stopped.next(), stopped.return('early'), stopped.next(), [...inner()])
const reentrant = (function* () {
  reentrant.next()
})()
attempt(() => reentrant.next())
function* closures() {
  const seen = []
  for (let i = 0; i < 2; i++)
    try {
      throw yield
    } catch (e) {
      seen.push(() => [i, e])
    }
  return seen.map(f => f())
}
const c = closures()
log(c.next(), c.next('p'), c.next('q'))
