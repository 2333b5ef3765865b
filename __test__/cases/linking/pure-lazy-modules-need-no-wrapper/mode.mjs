export let mode = 'initial'
export function setMode(value) {
  mode = value
}
