declare namespace A {
  interface I {}
}
export default A
export const other = 1
