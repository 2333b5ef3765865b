function run() {
  using none = null
  var read
  return read()
  function read() {
    return 1
  }
  function read() {
    return [none]
  }
}
log(run())
