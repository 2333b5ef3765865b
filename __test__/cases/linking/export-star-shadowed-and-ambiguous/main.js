import { x } from './index.js'
f(x)
