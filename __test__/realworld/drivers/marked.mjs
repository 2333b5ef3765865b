// Private methods, class fields and regular expressions with Unicode property escapes.
import { Marked } from 'marked'

const text =
  '# Tïtle\n\n*a* **b**「*c*」~~d~~ `e` [f](/g "h")\n\n| x | y |\n|---|--:|\n| 1 | 2 |\n\n- [x] done\n  1. nested\n\n> quote\n'
const marked = new Marked({ renderer: { codespan: ({ text: code }) => `<kbd>${code}</kbd>` } })
console.log(marked.parse(text))
marked.use({
  async: true,
  async walkTokens(token) {
    if (token.type === 'link') token.href = await Promise.resolve('/moved')
  },
})
marked.parse('[link](/old)').then(html => console.log(html))
