// CommonJS with __esModule, imported from an ES module; JSON schemas; tagged templates.
import Ajv from 'ajv'

const validate = new Ajv({ allErrors: true, useDefaults: true }).compile({
  type: 'object',
  required: ['id'],
  properties: {
    id: { type: 'integer', minimum: 1 },
    tags: { type: 'array', uniqueItems: true, default: [] },
    next: { $ref: '#' },
  },
  additionalProperties: false,
})
const good = { id: 1, next: { id: 2 } }
console.log(validate(good), JSON.stringify(good), typeof Ajv.default)
console.log(validate({ id: 0, tags: [{ a: 1 }, { a: 1 }], next: { extra: 1 } }), JSON.stringify(validate.errors))
