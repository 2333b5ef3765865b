// Hundreds of tiny CommonJS modules run for their side effects; sensitive to minifier assumptions.
require('core-js/actual')

console.log(JSON.stringify(Object.groupBy([1, 2, 3, 4], n => (n % 2 ? 'odd' : 'even'))))
console.log([...new Set([1, 2, 3]).symmetricDifference(new Set([3, 4]))], RegExp.escape('a.b*'), Math.f16round(1.337))
console.log(
  Iterator.from([1, 2, 3, 4, 5])
    .drop(1)
    .map(n => n * n)
    .take(3)
    .toArray(),
  new Uint8Array([1, 255]).toHex(),
)
Array.fromAsync([Promise.try(() => 1), 2]).then(list => console.log(list))
