export const a = Object.name
