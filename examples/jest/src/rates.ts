export type Currency = 'EUR' | 'USD'

export function rateOf(currency: Currency): number {
  throw new Error(`No rate for ${currency} without a network`)
}
