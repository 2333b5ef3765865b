// platform: browser
// Node gets CommonJS and browsers get ES modules; the parser is made of generators.
import YAML, { parseDocument, parseAllDocuments } from 'yaml'

const text = '# top\nbase: &b { x: 1, y: [0x1f, .inf, ~] }\nuse:\n  <<: *b\n  text: >-\n    folded\n    lines\n'
console.log(JSON.stringify(YAML.parse(text, { merge: true })))
const doc = parseDocument(text)
doc.setIn(['use', 'added'], new Map([['k', 'multi\nline']]))
console.log(String(doc))
console.log(
  parseAllDocuments('a: 1\na: 2\n---\n[1, 2').map(({ errors }) =>
    errors.map(error => `${error.code} ${error instanceof YAML.YAMLError}`),
  ),
)
