'use strict'
let x = 'outer'
{
  let x = 'inner'
  log(x, early())
  function early() {
    return x
  }
}
log(x, typeof early)
const fixed = 1
attempt(() => {
  fixed = 2
})
attempt(() => fixed++)
attempt(() => (fixed ||= 3))
attempt(() => {
  ;[fixed] = [4]
})
attempt(() => {
  log(uninitialized)
  let uninitialized
})
{
  const sameName = () => 1
  log(sameName.name)
}
{
  const sameName = () => sameName2,
    sameName2 = 2
  log(sameName.name, sameName())
}
const hoisted = []
for (const i of [1, 2]) {
  hoisted.push(read)
  let value = i * 10
  function read() {
    return value
  }
}
log(
  hoisted.map(f => f()),
  fixed,
)
