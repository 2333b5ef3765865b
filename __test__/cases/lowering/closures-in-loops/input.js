const later = []
for (let i = 0; i < 3; i++) {
  const double = i * 2
  later.push(() => [i, double])
}
for (let i = 0; i < 4; i++) {
  later.push(() => i)
  i++
}
for (let floor = 10, start = () => floor; floor < 12; floor++) later.push(start)
for (let step = 0; step < 2; later.push(() => step), step++);
for (let key in { a: 1, b: 2 }) {
  later.push(() => key)
  key += '!'
}
for (const item of [1, 2]) {
  let unset
  later.push({
    get both() {
      return [item, unset]
    },
  })
  if (item === 1) unset = 'set'
}
let n = 0
while (n++ < 2) {
  const count = k => (k ? count(k - 1) + 1 : n),
    copy = n
  later.push(() => [count(2), copy, count.name])
}
rows: for (let row = 0; row < 3; row++)
  for (let column = 0; ; column++) {
    if (column > row) continue rows
    if (row === 2) break rows
    later.push(() => row + '' + column)
  }
for (const kind of [0, 1])
  switch (kind) {
    case 0:
      let local = 'zero'
    default:
      later.push(() => kind)
  }
log(later.map(item => (typeof item === 'function' ? item() : item.both)))
