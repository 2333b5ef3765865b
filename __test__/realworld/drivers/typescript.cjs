// A single 9 MB CommonJS file.
const ts = require('typescript')

const source = `enum Color { Red, Green = 4 }
class Box<T> { #v: T; constructor(public n: number, v: T) { this.#v = v; } async get() { return this.#v ?? null; } }
const wrong: string = new Box(1, Color.Red).n;`
console.log(ts.transpileModule(source, { compilerOptions: { target: 'es2015' } }).outputText)

const host = {
  getSourceFile: name => ts.createSourceFile(name, source, ts.ScriptTarget.ESNext),
  getDefaultLibFileName: () => 'lib.d.ts',
  getCurrentDirectory: () => '/',
  getCanonicalFileName: name => name,
  getNewLine: () => '\n',
  useCaseSensitiveFileNames: () => true,
  fileExists: () => true,
  readFile() {},
  writeFile() {},
}
const program = ts.createProgram(['a.ts'], { noLib: true, types: [], target: ts.ScriptTarget.ESNext }, host)
for (const { code, messageText } of program.getSemanticDiagnostics())
  console.log(code, ts.flattenDiagnosticMessageText(messageText, '\n'))
