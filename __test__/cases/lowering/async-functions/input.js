async function rejects({ a }) {}
rejects().catch(error => log(error.name, rejects.length))
function host() {
  return async (extra = 'e') => [this.id, arguments[0], extra, await 1]
}
host.call({ id: 1 }, 'argument')().then(log)
async function redeclares(a) {
  var a
  return a
}
redeclares('kept').then(log)
;(async () => {
  for (const turn of [1, 2, 3]) {
    await turn
    log('await', turn)
  }
})()
Promise.resolve()
  .then(() => log('then 1'))
  .then(() => log('then 2'))
  .then(() => log('then 3'))
