// external: @babel/preset-typescript
// Cyclic CommonJS with lazy requires and JSON data; the external name must also cover its subpaths.
const babel = require('@babel/core')

const plugin = ({ types: t, template }) => ({
  visitor: {
    BinaryExpression(path) {
      const { confident, value } = path.evaluate()
      if (confident) path.replaceWith(t.valueToNode(value))
    },
    FunctionDeclaration(path) {
      path.scope.rename('x', 'input')
      path.get('body').unshiftContainer('body', template.statement`trace(${t.stringLiteral(path.node.id.name)});`())
    },
  },
})
const options = {
  babelrc: false,
  configFile: false,
  browserslistConfigFile: false,
  sourceMaps: true,
  plugins: [plugin],
}
const { code, map } = babel.transformSync(
  'async function f(x) { for await (const y of x?.list) log(`${y}`, 2 ** 5 + 1); }',
  options,
)
console.log(code, map.mappings)
babel.parseAsync('let a; let a;', options).catch(error => console.log(error.reasonCode, error.loc.column))
