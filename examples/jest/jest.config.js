// From the checkout: npx jest --config examples/jest/jest.config.js --coverage
module.exports = {
  transform: { '\\.[jt]sx?$': 'rbundle/jest' },
}
