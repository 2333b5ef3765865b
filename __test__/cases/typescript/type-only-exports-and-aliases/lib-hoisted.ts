interface A {}
{
  var A = 2
}
export default A
export const other = 1
