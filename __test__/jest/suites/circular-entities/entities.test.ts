import 'core-js/proposals/reflect-metadata'
import { User } from './user.entity'
test('circular entities with metadata', () => expect(Reflect.getMetadata('design:type', User.prototype, 'post').name).toBe('Post'))
