const value = (globalThis as any).installed()
import './install'

test('a statement that reads a global runs after a bare import', () => expect(value).toBe('installed'))
