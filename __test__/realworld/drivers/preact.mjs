// platform: browser
// Already minified input; the hooks must share one copy of the core with the renderer.
import { h, createContext, Fragment } from 'preact'
import { useContext, useMemo, useReducer } from 'preact/hooks'
import { memo } from 'preact/compat'
import { render } from 'preact-render-to-string'

const Unit = createContext('px')
const Size = memo(({ n }) => {
  const [scale] = useReducer(state => state, 3)
  return h(
    'b',
    { style: { width: n }, title: '"q"' },
    useMemo(() => n * scale, [n]),
    useContext(Unit),
  )
})
console.log(render(h(Fragment, null, h(Size, { n: 1 }), h(Unit.Provider, { value: 'em' }, h(Size, { n: 2 })))))
