function declared(a) {
  const first = () => arguments[0]
  log(first())
  var arguments = ['own']
  return first()
}
function inner() {
  var arguments = 'outer'
  return (
    (function () {
      return (() => arguments[0])()
    })('inner') + arguments
  )
}
function parameter(arguments, ...rest) {
  return [(() => arguments)(), rest]
}
function lexical(a = arguments.length) {
  let arguments = 'let'
  return [a, (() => arguments)()]
}
function hoisted(a = 1) {
  var arguments
  function arguments() {}
  return typeof arguments
}
function inArrow() {
  return [
    (
      arguments => () =>
        arguments
    )(1)(),
    (() => {
      var arguments
      return arguments
    })(),
    arguments[0],
  ]
}
function* generator() {
  yield arguments[0]
  var arguments = 'set'
  try {
    throw yield arguments
  } catch (arguments) {
    yield typeof arguments
  }
}
async function awaits() {
  var arguments
  await 0
  log(arguments[0])
}
const named = function arguments() {
  return (() => arguments[0])()
}
log(declared('first'), inner(), parameter(1, 2), lexical(), hoisted(), inArrow(2), [...generator('g')], named('n'))
awaits('a')
