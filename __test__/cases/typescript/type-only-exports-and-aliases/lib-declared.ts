interface A {}
namespace A {
  export declare const a: 1
}
export default A
export const other = 1
