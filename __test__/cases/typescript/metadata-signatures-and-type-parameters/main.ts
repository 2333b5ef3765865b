import { track } from './track.js'
import Anonymous from './anonymous.js'
import DefaultShape from './shape.js'
type Id = number
class Value {}
@track
class Subject<Event, Name extends string, Nested extends Name, List extends 1[]> {
  constructor(a: string)
  constructor(
    private a: Name,
    @track b: Subject<1, 'a', 'a', []> = null,
    ...rest: Array<Id>
  ) {}
  @track parameters(
    this: Value,
    a: Event,
    b: Nested,
    c: List,
    { d }: Value,
    e?: Anonymous,
    f = 1,
    ...g: DefaultShape[]
  ) {}
  @track async promise() {}
  @track async *generator(...rest: readonly string[]) {}
  @track predicate(a: any): a is string {
    return true
  }
  @track assertion(a: any): asserts a {}
  parameterOnly(@track a: Id): this {
    return this
  }
  @track get getter(): string {
    return ''
  }
  @track get paired(): string {
    return ''
  }
  set paired(value) {}
  get annotated() {
    return 1
  }
  @track set annotated(value: Id) {}
  @track static get annotated(): Value {
    return null
  }
  @track accessor automatic: Id
  @track untyped = 1
}
class ParameterOnly {
  constructor(@track a: Value) {}
}
function create<Value extends boolean>() {
  type Id = string
  class Local {
    @track a: Id
    @track b: Value
  }
}
create()
namespace Space {
  export class Value {}
  export type Id = boolean
}
namespace Space {
  class Sibling {
    @track a: Value
    @track b: Id
  }
}
