export const used = 'used',
  other = 'DROPPED'
/* @__NO_SIDE_EFFECTS__ */ export function make() {
  h()
}
