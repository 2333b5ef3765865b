'use strict'
exports.__esModule = true
exports.default = 'd'
exports.named = function () {
  return this
}
