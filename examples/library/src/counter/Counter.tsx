'use client'

import { useState } from 'react'
import { formatCount } from '@/format/count'
import type { Unit } from '@/format/unit'
import styles from './Counter.module.css'

export interface CounterProps {
  unit: Unit
  initialCount?: number
}

/** A button that counts its clicks. */
export function Counter({ unit, initialCount = 0 }: CounterProps) {
  const [count, setCount] = useState(initialCount)
  return (
    <button className={styles.button} onClick={() => setCount(count + 1)}>
      {formatCount(count, unit)}
    </button>
  )
}
