export const visits = [3, 7, 5]

/** @param {number[]} numbers */
export const total = numbers => numbers.reduce((sum, number) => sum + number, 0)
