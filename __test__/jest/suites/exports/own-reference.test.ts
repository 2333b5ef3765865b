import * as source from './source'

test('a module calls its own function, not the spy', () => {
  jest.spyOn(source, 'double').mockReturnValue(0)
  expect(source.quadruple(1)).toBe(4)
})
