export type Point = { x: number }
export default Point
export const value = 1
