class Base {
  constructor(
    public id: number,
    private readonly label = 'x' + id,
  ) {
    log(this)
  }
}
class Derived extends Base {
  constructor(public extra: string) {
    log('before')
    super(1)
    log(this)
  }
}
new Derived('e')
