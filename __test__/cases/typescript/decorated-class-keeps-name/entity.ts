const log = (...values: any[]) => console.log('entity', JSON.stringify(values))

import { Event as Base } from './base.js'
const named: any = (target: any) => {
  log(target.name)
}
@named
export class Event extends Base {
  static own = Event.name
  getBase() {
    return Base.kind
  }
}
export class Map {
  @((..._: any[]) => {}) field = 1
}
export class URL {}
log(Event.own, new Event().getBase(), Map.name, URL.name, Base.name)
