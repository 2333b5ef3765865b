function before(kind) {
  {
    let label = () => 'block'
    log(label())
  }
  switch (kind) {
    case 1:
      function label() {
        return 'case'
      }
  }
  return label()
}
function within(kind) {
  switch (kind) {
    case 1:
      function label() {
        return 'case'
      }
      {
        let label = 'block'
        log(label)
      }
      return label()
  }
}
switch (1) {
  case 1:
    function* hidden() {}
}
log(before(1), within(1), typeof hidden)
for (let attempt = 0; attempt < 1; attempt++) log(attempt)
log(typeof globalThis.attempt)
