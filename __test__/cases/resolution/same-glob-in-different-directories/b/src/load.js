module.exports = name => require('../data/' + name)
