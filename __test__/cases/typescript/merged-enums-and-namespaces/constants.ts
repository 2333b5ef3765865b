const log = (...values: any[]) => console.log('constants', JSON.stringify(values));

import { Status, PREFIX, Defaults, BASE } from './lib.js'
import * as lib from './lib.js'
namespace Local { export const unit = 'kg', first = 40 }
enum Strings { a = (Status.Open), b = PREFIX + 'b', c = (PREFIX) + (PREFIX), d = `${PREFIX}d`, e = lib.Status['Open'], f = Defaults.unit, g = Local.unit, h = a, i = ('x' + BASE) }
enum Numbers { a = BASE, b, c = (lib.BASE + 5), d, e = Local.first, f, g = -BASE, h = 'abc'.length, i = 1 / 0, j = 2 ** 3 >>> 1 }
declare const enum Ambient { a = 4, b, c = 'c' }
declare namespace Space { const enum Inner { a = Ambient.b * 2 } }
log(Strings, Numbers, Ambient.b, Ambient['c'], Space.Inner.a)
