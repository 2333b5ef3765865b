console.log('second')
const { x } = { x: 1 }
for (var i = 0; i < 2; i++) {
  var [y] = [i]
}
class K {
  static z = K.name.length && 3
}
export const text = `a
  b`
export function sum() {
  return x + y + K.z
}
