const log = (...values: any[]) => console.log('function', JSON.stringify(values))
function Point(): Point {
  return { x: 2 }
}
import { Point, value } from './values.js'
log(Point(), value)
