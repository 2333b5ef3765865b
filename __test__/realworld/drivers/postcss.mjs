// platform: browser
// The `browser` field maps fs, path, url and source-map-js to false.
import postcss from 'postcss'

const toRem = {
  postcssPlugin: 'to-rem',
  Declaration(decl) {
    decl.value = decl.value.replace(/(\d+)px/g, (_, n) => `${n / 16}rem`)
  },
  AtRule: {
    async media(rule) {
      rule.params = await Promise.resolve('print')
    },
  },
}
try {
  postcss.parse('a { color: red')
} catch (error) {
  console.log(error.name, error.reason, error.line, error instanceof postcss.CssSyntaxError)
}
postcss([toRem])
  .process('/* c */ a{margin:8px 32px!important} @media screen { b { top: 4px } }', { from: undefined })
  .then(({ css }) => console.log(css))
