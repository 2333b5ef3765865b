// Hundreds of ES modules marked with __PURE__ comments; relies on Function.length.
import * as R from 'ramda'

const lens = R.lensPath(['a', 1, 'b'])
console.log(JSON.stringify(R.over(lens, R.inc, { a: [0, { b: 1 }] })))
console.log(
  R.into(
    [],
    R.compose(
      R.filter(n => n % 2),
      R.map(R.multiply(3)),
      R.take(3),
    ),
    R.range(0, 20),
  ),
)
console.log(
  R.curry((a, b, c) => [a, b, c].join('-'))(R.__, 2)(1, 3),
  R.converge(R.divide, [R.sum, R.length])([2, 4, 9]),
)
console.log(R.toString(R.mergeDeepRight({ a: { b: 1 } }, { a: { c: [-0] } })), R.equals(new Set([[1]]), new Set([[1]])))
