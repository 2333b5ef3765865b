export const value = await 1
console.log('a')
