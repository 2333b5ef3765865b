async function* rows() {
  try {
    yield 1
  } finally {
    log('closed')
  }
}
;(async () => {
  {
    await using cursor = rows()
    await cursor.next()
  }
  log('after')
})()
