import './registry.js'
export function reducer() {}
