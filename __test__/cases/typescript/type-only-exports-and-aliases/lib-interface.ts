interface A {}
export default A
export const other = 1
