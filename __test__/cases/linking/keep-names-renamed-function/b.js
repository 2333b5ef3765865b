export const f = () => {}
