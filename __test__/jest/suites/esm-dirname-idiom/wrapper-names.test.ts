import { createRequire } from 'node:module'
import { fileURLToPath } from 'node:url'
const __filename = fileURLToPath(import.meta.url)
const require = createRequire(import.meta.url)
const module = 1, jest = 2
export const exports = 3
import { basename } from 'node:path'

test('a module declares the names of the wrapper', async () => {
  expect([basename(__filename), module, jest, exports]).toEqual(['wrapper-names.test.ts', 1, 2, 3])
  expect(eval('1')).toBe(1)
  expect(require('node:path').basename).toBe((await import('node:path')).basename)
})
