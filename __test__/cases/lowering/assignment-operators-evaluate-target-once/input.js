const box = { a: 0, b: null, c: 3 },
  find = () => log('find', box),
  key = name => log(name)
find()[key('a')] ||= 1
find()[key('a')] &&= 2
find()[key('b')] ??= 3
find()[key('c')] **= 2
let named
named ??= () => {}
log(box, named.name, (-2) ** 2, 2 ** -1, String(3n ** 40n))
