import 'node:os'
export const unused = () =>
  1
