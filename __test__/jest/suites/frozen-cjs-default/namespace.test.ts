import * as frozen from './frozen'
import * as callable from './callable'

test('the namespace of frozen exports', async () => {
  for (const namespace of [frozen, await import('./frozen')] as any[]) {
    expect([namespace.name, namespace.default.default]).toEqual(['a', 'own'])
  }
})
test('the namespace of a function', () => expect([(callable as any).default(), callable.label]).toEqual(['called', 'a']))
