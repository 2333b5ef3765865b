'use strict'

const { getErrors, rbundle } = require('../../support/index.js')

test('an experimental decorator in a class expression is a located error', async () => {
  const options = {
    loader: 'ts',
    tsconfigRaw: { compilerOptions: { experimentalDecorators: true } },
    logLevel: 'silent',
  }
  const errors = await getErrors(rbundle.transform('x = class { @dec y }', options))
  expect(errors).toMatchObject([{ text: expect.stringContaining('class declarations'), location: { column: 4 } }])
})
