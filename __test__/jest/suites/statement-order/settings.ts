export const mode = process.env.ORDER_MODE
export const load = () => 'real'
