'use strict'

const js = require('@eslint/js')
const globals = require('globals')

module.exports = [
  {
    ignores: [
      '__test__/cases/',
      '__test__/fixtures/',
      'target/',
      'coverage/',
      'examples/*/dist/',
      'src/runtime/index.cjs',
    ],
  },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      'no-unused-vars': ['error', { ignoreUsingDeclarations: true }],
    },
  },
  { files: ['**/*.{js,cjs}'], languageOptions: { sourceType: 'commonjs', globals: globals.node } },
  { files: ['**/*.mjs'], languageOptions: { globals: globals.node } },
  { files: ['__test__/**'], languageOptions: { globals: globals.jest } },
  {
    files: ['examples/*/src/**', 'lib/dev/client/**'],
    languageOptions: { sourceType: 'module', globals: globals.browser },
  },
  {
    // These go into users' bundles, which may have to run as ES5.
    files: ['src/runtime/**'],
    languageOptions: { sourceType: 'module', globals: { ...globals.browser, ...globals.worker } },
    rules: {
      eqeqeq: 'off',
      'no-var': 'off',
      'no-unused-vars': ['error', { caughtErrorsIgnorePattern: '^(_|ignored)$' }],
    },
  },
]
