const outer = 'outer'
function scopes(label, original = () => label, seen = outer) {
  var label = 'body',
    outer = 'inner'
  return [label, original(), seen]
}
function shadowed(f = 1) {
  function f() {}
  return typeof f
}
function unmapped(a, b = 2) {
  a = 9
  return arguments[0]
}
const all = (a, { b } = { b: a }, [c] = [b], ...rest) => [a, b, c, rest]
log(scopes('argument'), shadowed(), unmapped(1), all(1), all(1, undefined, [3], 4, 5), all.length, scopes.length)
attempt(() => ((a = b, b) => a)())
log(
  ({
    set value(v = 5) {
      log(v)
    },
  }.value = undefined),
)
log(
  function (get = () => [this.id, arguments.length]) {
    return get()
  }.call({ id: 1 }, undefined, 2),
)
