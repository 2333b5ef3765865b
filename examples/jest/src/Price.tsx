import { format, type Money } from './money'
import { rateOf } from './rates'

export function Price({ amount, currency }: Money) {
  return <b>{format({ amount: amount * rateOf(currency), currency })}</b>
}
