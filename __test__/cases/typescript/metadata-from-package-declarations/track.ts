const show = (value: any): string => (Array.isArray(value) ? '(' + value.map(show) + ')' : value?.name)
;(Reflect as any).metadata =
  (key: string, value: any) =>
  (_: any, member = 'class') => {
    console.log(member, key, show(value))
  }
export function track(..._: any[]): any {}
