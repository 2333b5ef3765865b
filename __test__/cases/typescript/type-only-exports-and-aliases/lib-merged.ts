interface A {}
namespace A {
  export const a = 1
}
export default A
export const other = 1
