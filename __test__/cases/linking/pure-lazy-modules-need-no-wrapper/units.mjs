export const units = { minute: 60 }
