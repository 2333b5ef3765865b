const log = (...values: any[]) => console.log('variable', JSON.stringify(values))
import Point from './types.js'
var Point: Point = { x: 3 }
log(Point)
