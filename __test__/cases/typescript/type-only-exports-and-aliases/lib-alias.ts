namespace N {
  export type T = 1
}
import A = N.T
export default A
export const other = 1
