export declare const enum A {
  a = 1,
}
declare const enum B {
  b = 'b',
}
export { B }
