module.exports = 'a/data/x.js'
