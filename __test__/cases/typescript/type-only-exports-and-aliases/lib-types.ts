namespace A {
  export interface I {}
  export namespace B {
    export type T = 1
  }
}
export default A
export const other = 1
