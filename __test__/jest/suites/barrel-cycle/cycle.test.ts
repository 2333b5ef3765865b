import { seenBySecond } from './first'
import { constant } from './second'

test('in a cycle, a function is ready and other exports are undefined', () => {
  expect(seenBySecond).toEqual(['hoisted', undefined, undefined])
  expect(constant).toBe('constant')
})
