export interface Shape {}
export namespace Space {
  export type T = 1
}
export namespace Values {
  export const a = 1
}
