import { capitalize } from 'lodash-es'
import { useState } from 'react'
import { createRoot } from 'react-dom/client'

function Counter({ label }: { label: string }) {
  const [count, setCount] = useState(0)
  return (
    <button onClick={() => setCount(count + 1)}>
      {capitalize(label)}: {count}
    </button>
  )
}

createRoot(document.getElementById('app')!).render(<Counter label="clicks" />)
