// CommonJS, exports map, branches on process.env.NODE_ENV.
const React = require('react')
const { renderToString, renderToPipeableStream } = require('react-dom/server')
const { Writable } = require('node:stream')

const h = React.createElement
const Theme = React.createContext('light')
function Item({ n }) {
  const [count] = React.useState(n * 2)
  return h('li', { className: React.useContext(Theme), style: { marginTop: n } }, `<${count}>`)
}
class List extends React.Component {
  render() {
    return h(
      Theme.Provider,
      { value: 'dark' },
      h(
        'ul',
        null,
        [1, 2, 3].map(n => h(Item, { key: n, n })),
      ),
    )
  }
}
console.log(renderToString(h(List)))

const Late = React.lazy(() => Promise.resolve({ default: List }))
let html = ''
const sink = new Writable({
  write(chunk, _, done) {
    html += chunk
    done()
  },
}).on('finish', () => console.log(html))
const stream = renderToPipeableStream(h('main', null, h(React.Suspense, { fallback: 'wait' }, h(Late))), {
  onAllReady: () => stream.pipe(sink),
})
