// platform: browser
// The browser condition swaps node:crypto for plain JavaScript hashes.
import { v3, v4, v5, v7, validate, version, parse, stringify } from 'uuid'

console.log(
  v3('example', v3.DNS),
  v5('exämple', v5.URL),
  v7({ msecs: 1e12, seq: 5, random: new Uint8Array(16).fill(7) }),
)
const id = v4()
console.log(validate(id), version(id), stringify(parse(id)) === id)
