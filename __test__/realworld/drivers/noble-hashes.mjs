// skip es5: BigInt arithmetic
// Bit operations that a minifier must fold exactly; the package imports itself by name.
import { sha256, sha512 } from '@noble/hashes/sha2'
import { sha3_256 } from '@noble/hashes/sha3'
import { blake3 } from '@noble/hashes/blake3'
import { scryptAsync } from '@noble/hashes/scrypt'
import { bytesToHex, randomBytes } from '@noble/hashes/utils'

for (const hash of [sha256, sha512, sha3_256, blake3]) console.log(bytesToHex(hash('abc'.repeat(100))))
console.log(randomBytes(8).length)
scryptAsync('text', 'salt', { N: 64, r: 2, p: 1, dkLen: 16 }).then(key => console.log(bytesToHex(key)))
