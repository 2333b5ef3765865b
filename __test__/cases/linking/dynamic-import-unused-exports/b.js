export const used = () => 'KEPT',
  unused = 'DROPPED'
