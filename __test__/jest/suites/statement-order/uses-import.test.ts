const loaders = { load: () => callLoad() }
const value = loaders.load()
import { load } from './settings'
function callLoad() { return load() }

test('a statement that reaches a later import runs after it', () => expect(value).toBe('real'))
