import * as source from './source'
import { double } from './source'

test('assigning to an import replaces the export', () => {
  ;(double as any) = jest.fn(() => 0)
  expect(source.double(1)).toBe(0)
})
