export function Lazy() {}
Lazy.displayName = 'lazy'
