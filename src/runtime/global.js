// The global object, through which generated code reaches a global that a source variable shadows.

/** @type {any} */
export var __global = typeof globalThis === 'object' ? globalThis : [].map.constructor('return this')()
