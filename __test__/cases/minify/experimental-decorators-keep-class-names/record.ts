export const names: string[] = [];
export function record(target: any, ...rest: unknown[]): any {
  names.push((typeof target === "function" ? target : target.constructor).name);
}
