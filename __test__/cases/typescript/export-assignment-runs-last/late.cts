export = value
var value = { a: 1 }
