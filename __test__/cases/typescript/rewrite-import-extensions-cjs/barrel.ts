export { a } from './a.ts'
export * from './view.tsx'
export * as view from './view.tsx'
