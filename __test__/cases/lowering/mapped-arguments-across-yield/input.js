function* read(a) {
  log(a, ((arguments[0] = 2), yield), a)
}
log([...read(1)])
