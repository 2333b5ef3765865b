export = N
namespace N {
  export const b = 2
}
