const create = (name, value, done) => ({
  [Symbol.iterator]: () => ({
    next: () => ({ value, done }),
    return() {
      log('close', name)
      return {}
    },
  }),
})
async function* delegate(source) {
  yield* source
}
async function main() {
  try {
    for await (const item of create('rejected', Promise.reject('first'))) log(item)
  } catch (error) {
    log(error)
  }
  try {
    for await (const item of create('done', Promise.reject('second'), true)) log(item)
  } catch (error) {
    log(error)
  }
  try {
    await delegate(create('delegated', Promise.reject('third'))).next()
  } catch (error) {
    log(error)
  }
  const withoutThrow = delegate(create('no throw method', 1))
  await withoutThrow.next()
  try {
    await withoutThrow.throw('sent')
  } catch (error) {
    log(error.name)
  }
}
main()
