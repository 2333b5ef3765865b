export const o = { size_: 1, a: 2 }
