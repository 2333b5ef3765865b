function read() {
  var local = 'local'
  return eval(...['local'])
}
log(read())
