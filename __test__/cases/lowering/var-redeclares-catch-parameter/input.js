function* plain() {
  try {
    throw 1
  } catch (e) {
    var e = 2,
      other = 3
    log(e)
  }
  yield [e, other]
}
function* suspended() {
  var e = 'outer'
  try {
    throw yield
  } catch (e) {
    for (var e of [4]) yield e
    yield e
  }
  yield e
}
function* nested(e) {
  try {
    throw 1
  } catch (e) {
    try {
      yield
      throw 2
    } catch (e) {
      var [e] = [5]
      log(e)
    }
    log(e)
  }
  yield e
}
async function read() {
  try {
    await Promise.reject(6)
  } catch (e) {
    var e
    log(e)
  }
  log(e)
}
log([...plain()], [...suspended()], [...nested('argument')])
read()
