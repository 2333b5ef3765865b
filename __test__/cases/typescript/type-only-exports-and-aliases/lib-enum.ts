enum A {
  a,
}
namespace A {
  export type T = 1
}
export default A
export const other = 1
