type A = 1
namespace A.B {
  export const a = 1
}
export default A
export const other = 1
