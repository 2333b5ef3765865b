// `rbundle/helpers`: the helpers that lowered code imports with `helpers: 'external'`.
//
// No helper may pass a function expression as a first argument: Vite treats the first `(function(` of a library as its wrapper.

export * from './properties.js'
export * from './objects.js'
export * from './operators.js'
export * from './iterators.js'
export * from './generators.js'
export * from './async.js'
export * from './async-iterators.js'
export * from './classes.js'
export * from './private.js'
export * from './decorators.js'
export * from './typescript.js'
export * from './using.js'
