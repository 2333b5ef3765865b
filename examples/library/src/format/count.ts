import type { Unit } from './unit'

/** This module has no directive, so a server component can call it too. */
export function formatCount(count: number, unit: Unit): string {
  return `${count} ${count === 1 ? unit.singular : unit.plural}`
}
