// An ES module wrapper over about two hundred CommonJS grammars, heavy with regular expressions.
import hljs from 'highlight.js'

const samples = {
  python: '@cache\ndef größe(x: int = 0x1F):\n    return f"{x!r}"  # note',
  javascript: 'class A extends B { m = async () => `${/a+/g.test(x)}`; }',
  rust: "fn main<'a>() { let v: Vec<u8> = vec![1_000]; }",
  xml: '<a href="x">&amp;<style>b { color: #fff }</style></a>',
}
for (const [language, code] of Object.entries(samples)) console.log(hljs.highlight(code, { language }).value)
console.log(
  hljs.listLanguages().length,
  hljs.highlightAuto('SELECT a FROM t WHERE b > 1 GROUP BY a;', ['sql', 'go', 'css']).language,
)
