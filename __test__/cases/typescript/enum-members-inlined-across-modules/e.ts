export declare const enum E {
  S = 's',
  N = -1,
}
