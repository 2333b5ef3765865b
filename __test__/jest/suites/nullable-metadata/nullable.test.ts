import 'core-js/proposals/reflect-metadata'
const Field = (..._args: any[]) => {}
type Alias = string
class Dto { @Field nullable!: string | null; @Field alias!: Alias }
test('string | null under strict', () => expect(Reflect.getMetadata('design:type', Dto.prototype, 'nullable')).toBe(Object))
test('same-file alias', () => expect(Reflect.getMetadata('design:type', Dto.prototype, 'alias')).toBe(String))
