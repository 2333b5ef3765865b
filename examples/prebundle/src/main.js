import { capitalize } from 'lodash-es'
import { createElement, useState } from 'react'
import { createRoot } from 'react-dom/client'

function Counter() {
  const [count, setCount] = useState(0)
  return createElement('button', { onClick: () => setCount(count + 1) }, capitalize(`clicks: ${count}`))
}

createRoot(document.getElementById('app')).render(createElement(Counter))
