import { afterEach, expect, jest, test } from '@jest/globals'
import { renderToStaticMarkup } from 'react-dom/server'
import * as money from './money'
import { Price } from './Price'

jest.mock('./rates', () => ({ rateOf: () => 2 }))

afterEach(() => {
  jest.restoreAllMocks()
})

test('converts at the mocked rate', () => {
  expect(renderToStaticMarkup(<Price amount={4} currency="EUR" />)).toMatchInlineSnapshot(`"<b>8.00 EUR</b>"`)
})

test('leaves the wording to format', () => {
  const format = jest.spyOn(money, 'format').mockReturnValue('free')
  expect(renderToStaticMarkup(<Price amount={1} currency="USD" />)).toBe('<b>free</b>')
  expect(format).toHaveBeenCalledWith({ amount: 2, currency: 'USD' })
})
