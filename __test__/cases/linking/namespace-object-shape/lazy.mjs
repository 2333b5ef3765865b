export const toString = 1
