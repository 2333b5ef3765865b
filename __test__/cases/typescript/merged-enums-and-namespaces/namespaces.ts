const log = (...values: any[]) => console.log('namespaces', JSON.stringify(values));

const outer = 'outer', hidden = 'module'
namespace A { export let count = 1; const hidden = 'local'; export function next() { return ++count + hidden } }
namespace A { log(next(), count, hidden, outer, { count }); [count] = [5]; ({ count } = { count: count + 1 }); export const A = 'member' }
namespace A { const count = 'shadow'; log(count, A, (next => next)(1)) }
namespace A.B { export const inner = count }
namespace A { export namespace B { log(inner, typeof next, typeof missing) } }
namespace A { export const undefined_ = 1, NaN = 2; enum E { a = NaN } log(E) }
log(A)
