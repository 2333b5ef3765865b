export type Point = { x: number }
export default Point
console.log('types')
