export let factor = 2
export const scale = (value: number) => value * factor, scaleTwice = (value: number) => scale(scale(value))
export const incrementFactor = () => ({ factor } = { factor: ++factor + 1 })
