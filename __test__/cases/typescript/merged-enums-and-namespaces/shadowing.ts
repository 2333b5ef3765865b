const log = (...values: any[]) => console.log('shadowing', JSON.stringify(values));

const a = 1, get = () => 7
namespace N { let a = get(); export enum E { x = a, y = a * 2 } }
function f() { const a = get(); enum E { x = a } return E }
log(N, f())
