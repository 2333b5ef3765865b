module.exports = 'b/data/x.js'
