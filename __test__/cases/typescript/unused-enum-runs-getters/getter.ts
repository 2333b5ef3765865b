const log = (...values: any[]) => console.log('getter', JSON.stringify(values))
const source = {
  get a() {
    log()
    return 1
  },
}
enum Unused {
  a = source.a,
}
