const log = (...values: any[]) => console.log('aliases', JSON.stringify(values))

import { Space, Values } from './lib.js'
namespace Chart {
  import Point = Geometry.Point
  import T = Space.T
  import V = Values
  import a = V.a
  export import Exported = Geometry.Point
  export import Types = Geometry
  export const origin: Point & T = a as any
  export namespace Inner {
    import Again = Space
    import U = Again.T
    export const b: U = 1
  }
}
namespace Geometry {
  export interface Point {}
}
export import TopLevel = Geometry.Point
namespace Reexport {
  export import C = Chart
  log(C.origin)
}
log(Chart, Reexport)
