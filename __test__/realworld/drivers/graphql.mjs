// platform: browser
// `module` field pointing at .mjs files; subclasses Error.
import { graphql, buildSchema, parse, print, validate, GraphQLError } from 'graphql'

const schema = buildSchema(
  'enum Role { ADMIN GUEST } type User { name: String! role: Role } type Query { users(first: Int = 2): [User] }',
)
const rootValue = {
  users: async ({ first }) => [{ name: 'Ann', role: 'ADMIN' }, { name: null }, { name: 'Cy' }].slice(0, first),
}
const source = 'query Q { all: users { ...F } } fragment F on User { name role __typename }'
console.log(print(parse(source)))
console.log(
  validate(schema, parse('{ user { nme } }')).map(error => `${error instanceof GraphQLError} ${error.message}`),
)
graphql({ schema, source, rootValue }).then(result => console.log(JSON.stringify(result)))
