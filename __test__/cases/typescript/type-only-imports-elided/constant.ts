const log = (...values: any[]) => console.log('constant', JSON.stringify(values))
import { Point } from './types.js'
const Point = (x: number): Point => ({ x })
log(Point(1))
