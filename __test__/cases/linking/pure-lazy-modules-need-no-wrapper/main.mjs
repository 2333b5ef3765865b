import { setMode } from './mode.mjs'
setMode('changed')
import('./lazy.mjs').then(lazy => console.log(lazy.result))
