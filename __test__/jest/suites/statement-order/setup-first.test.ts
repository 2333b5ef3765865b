import { format } from 'node:util'
process.env.ORDER_MODE = format('%s', 'early')
const mockLoad = jest.fn(() => mode)
const getMode = () => mode
jest.mock('./settings', () => ({ ...jest.requireActual('./settings'), load: mockLoad }))
import './install'
import { load, mode } from './settings'

test('statements above an import run first', () => expect([getMode(), load()]).toEqual(['early', 'early']))
