import { a } from './barrel.ts'
import * as all from './barrel.ts'
import './effect.mts'
const load = (name: string) => import(name)
Promise.all([import('./view.tsx'), load('./view.tsx'), import(`./${'view'}.tsx`), load('node:path')]).then(modules =>
  console.log(
    a,
    all.b,
    all.view.b,
    modules.map(module => module.b),
  ),
)
