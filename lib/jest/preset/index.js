// `preset: 'rbundle'`: Jest loads this file as `rbundle/jest-preset`.
'use strict'

const { ASSET_FILTER } = require('./assets.js')

module.exports = {
  resolver: require.resolve('./resolver.js'),
  runtime: require.resolve('./runtime.js'),
  transform: {
    '\\.[cm]?[jt]sx?$': require.resolve('../index.js'),
    [ASSET_FILTER.source]: require.resolve('./assets.js'),
  },
}
