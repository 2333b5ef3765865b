const seenBeforeImport = (globalThis as any).installed
import '../statement-order/install'
import * as math from './math'
import client from 'node:os'
import * as callable from '../frozen-cjs-default/callable'
jest.mock('node:os', () => ({ default: 'mock' }))

test('imports stay in position', () => expect(seenBeforeImport).toBe(undefined))
test('a module reads its own exports from `exports`', () => {
  jest.replaceProperty(math, 'factor', 3)
  expect([math.scaleTwice(1), math.incrementFactor(), math.factor]).toEqual([9, { factor: 5 }, 5])
  jest.spyOn(math, 'scale').mockReturnValue(0)
  expect(math.scaleTwice(1)).toBe(0)
})
test('without esModuleInterop', () => expect([client, (callable as any)()]).toEqual(['mock', 'called']))
test('without a target, a field that has no initializer is not defined', () => {
  class Entity { id?: number }
  expect(Object.keys(new Entity())).toEqual([])
})
