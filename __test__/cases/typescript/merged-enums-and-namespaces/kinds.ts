const log = (...values: any[]) => console.log('kinds', JSON.stringify(values));

function f() { return f.a } namespace f { export const a = 1 }
class C { static b = 2 } namespace C { export const a = C.b }
const a = 'variable', helper = 3
enum E { a = 1 } namespace E { export const helper = a } enum E { b = a + helper }
namespace Declared { declare const x: 1 }
namespace Outer.Inner { export declare function g(): void }
namespace Literal { 0 }
switch (0) { case 0: enum Cases { a = 1 } default: enum Cases { b = a + 1 } log(Cases) }
log(f(), C.a, E, Declared, Outer, Literal)
