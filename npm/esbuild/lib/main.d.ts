export * from 'rbundle'
export { default } from 'rbundle'
