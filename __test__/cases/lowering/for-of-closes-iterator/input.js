const createIterable = () => ({
  [Symbol.iterator]() {
    let i = 0
    return {
      next: () => ({ value: i++, done: i > 3 }),
      return() {
        log('close')
        throw 'from return'
      },
    }
  },
})
attempt(() => {
  for (const x of createIterable()) log(x)
})
attempt(() => {
  for (const x of createIterable()) break
})
attempt(() => {
  for (const x of createIterable()) throw 'from body'
})
const growing = [1],
  holder = {}
outer: for (holder.item of growing) {
  if (growing.length < 3) growing.push(holder.item + 1)
  for (;;) continue outer
}
log(growing, holder)
