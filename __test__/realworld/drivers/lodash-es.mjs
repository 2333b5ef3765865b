// Hundreds of small ES modules with `sideEffects: false`: a tree-shaking case.
import { merge, chunk, orderBy, memoize, camelCase, isEqual, cloneDeep, set, debounce } from 'lodash-es'

const data = merge({ a: [{ b: 1 }] }, { a: [{ c: 2 }], when: new Date(0) })
console.log(
  JSON.stringify([set(cloneDeep(data), 'x[1].y', 3), chunk([1, 2, 3, 4, 5], 2), isEqual(data, cloneDeep(data))]),
)
console.log(
  JSON.stringify(
    orderBy(
      [
        { n: 1, s: 'b' },
        { n: 1, s: 'a' },
        { n: 2, s: 'c' },
      ],
      ['n', 's'],
      ['desc', 'asc'],
    ),
  ),
)
const log = debounce(
  memoize(text => console.log(camelCase(text))),
  1,
)
log('never shown')
log('Crème brûlée_time')
