import type { Currency } from './rates'

export interface Money {
  amount: number
  currency: Currency
}

export function format({ amount, currency }: Money): string {
  if (amount < 0) {
    throw new RangeError('A price cannot be negative')
  }
  return `${amount.toFixed(2)} ${currency}`
}
