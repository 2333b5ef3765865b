async function* rows() {
  try {
    yield Promise.resolve(1)
    log(yield* [2, 3])
    yield 4
  } finally {
    log('closing')
    await 0
    log('closed')
  }
}
async function* wraps() {
  return yield* rows()
}
;(async () => {
  for await (const row of wraps()) {
    log(row)
    if (row === 3) break
  }
  const queued = rows()
  log(await Promise.all([queued.next(), queued.return('stop'), queued.next()]))
  try {
    for await (const row of rows()) throw 'from body'
  } catch (error) {
    log(error)
  }
  for await (const value of [Promise.resolve('sync')]) log(value)
})()
