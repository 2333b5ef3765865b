const dispose = Symbol.dispose ?? Symbol.for('Symbol.dispose'),
  asyncDispose = Symbol.asyncDispose ?? Symbol.for('Symbol.asyncDispose')
const open = (name, error) => ({
  [dispose]() {
    log('dispose', name)
    if (error) throw error
  },
})
const openAsync = name => ({
  async [asyncDispose]() {
    await 0
    log('dispose', name)
  },
})
try {
  using a = open('a', 'first'),
    none = null
  using b = open('b')
  throw 'body'
} catch (e) {
  log(e.name, e.error, e.suppressed)
}
for (using item of [open(1), open(2)]) log('pass')
attempt(() => {
  using wrong = {}
})
;(async () => {
  {
    await using c = openAsync('c'),
      d = open('d')
    log('inside')
  }
  log('after')
})()
