function list() {
  return [this && this.id, ...arguments]
}
const owner = { id: 7, list }
log(
  owner.list(...'a😀', 1, ...new Set([2])),
  [0, , ...[, 1]].map(() => 'x'),
  new Array(...[1, 2]),
  [...[[1]], [2]],
)
attempt(() => [...{ length: 1 }])
