import * as barrel from './outer-barrel'
import * as source from './source'
import { count, getThis } from './source'

test('every kind of assignment updates the export', () => {
  expect(source.increment()).toBe(0)
  expect([count, source.alias, barrel.count, source.previous]).toEqual([1, 1, 1, 0])
  source.assignPatterns()
  expect(source).toMatchObject({ first: 1, rest: [2, 3], count: 7, alias: 7, key: 'last' })
})
test('every kind of declaration is exported', () => {
  expect([source.Decorated.name, source.Kind.A, source.Space.value, source.nested]).toEqual(['Replacement', 0, 1, 'nested'])
})
test('an imported function has no `this`', () => {
  expect([getThis(), getThis?.(), (getThis as any)``, { getThis }.getThis.name]).toEqual([undefined, undefined, undefined, 'getThis'])
})
test('a re-exported type is not a key', () => expect(Object.keys(barrel).sort()).toEqual(['count', 'double', 'source']))
test('a replaced export is restored', () => {
  const replaced = jest.replaceProperty(source, 'count', 50)
  expect([count, barrel.count]).toEqual([50, 50])
  replaced.restore()
  expect(count).toBe(7)
})
