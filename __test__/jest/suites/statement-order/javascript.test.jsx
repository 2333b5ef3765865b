const mockLoad = jest.fn(() => 'mock')
process.env.ORDER_MODE = 'late'
jest.mock('./settings', () => ({ ...jest.requireActual('./settings'), load: mockLoad }))
import { load, mode } from './settings'

test('in JavaScript, only declarations run before imports', () => expect([load(), mode]).toEqual(['mock', undefined]))
