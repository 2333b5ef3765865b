import { Suspense, lazy, useState } from 'react'
import logoUrl from './logo.svg'

// The script and the style sheet of the chart load when it is first rendered.
const Chart = lazy(() => import('./Chart'))

export function App() {
  const [clickCount, setClickCount] = useState(0)
  return (
    <main>
      <img src={logoUrl} alt="" />
      <h1>{import.meta.env.PUBLIC_TITLE}</h1>
      <button onClick={() => setClickCount(clickCount + 1)}>Clicks: {clickCount}</button>
      <Suspense>{clickCount > 0 && <Chart value={clickCount} />}</Suspense>
    </main>
  )
}
