;((Promise, require) => import('./lazy.mjs').then(m => console.log(eval('Promise + require'), m.a)))(1, 2)
