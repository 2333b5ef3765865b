export * as ns from './c'
import { make } from './c'
make('DROPPED')
/* @__PURE__ */ f('DROPPED')
g('effect')
