import { Used, target } from './components.mjs'
console.log(Used.displayName, Used.Item.displayName, target.label)
import('./lazy.mjs').then(({ Lazy }) => console.log(Lazy.displayName))
