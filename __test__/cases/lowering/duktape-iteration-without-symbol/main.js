const output = [],
  [first, ...rest] = [1, 2, 3]
for (const item of rest) output.push(item)
for (const [key, value] of new Map([['k', 'v']])) output.push(key + value)
function* delegate() {
  yield* [4]
  yield* arguments
}
print(
  typeof Symbol,
  first,
  output,
  Math.max(...rest),
  [...'ab'],
  [...new Set([5, 5])],
  [...[6].keys()],
  [...delegate(7)],
)
