// Dual package; `export * as`, getters, code generated at run time.
import { z } from 'zod'

const Node = z.object({
  id: z.coerce.number().int().positive(),
  mail: z.email().optional(),
  kind: z.enum(['leaf', 'branch']).default('leaf'),
  get children() {
    return z.array(Node).optional()
  },
})
console.log(JSON.stringify(Node.parse({ id: '7', children: [{ id: 8, mail: 'a@example.com' }] })))
const { error } = Node.safeParse({ id: -1, mail: 'nope', children: [{ id: 1, kind: 'x' }] })
console.log(error instanceof z.ZodError, z.prettifyError(error))
console.log(JSON.stringify(z.toJSONSchema(z.object({ tags: z.array(z.string().min(2)) })).properties))
z.string()
  .refine(async text => text.length > 3, 'short')
  .safeParseAsync('ab')
  .then(result => console.log(result.error.issues[0].message))
