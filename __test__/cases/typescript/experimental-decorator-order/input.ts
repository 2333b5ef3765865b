const logDecorator = (label: string) => (target: any, key?: any, more?: any) => {
  log(label, typeof target, key, typeof more)
}
@logDecorator('class 1')
@logDecorator('class 2')
abstract class Service {
  @logDecorator('static') static create() {}
  constructor(@logDecorator('constructor parameter') a: number) {}
  @logDecorator('field') field = 1
  @logDecorator('declared') declare only: string;
  @logDecorator('method') [log('key')](@logDecorator('parameter') a: number) {}
}
log(new (Service as any)())
