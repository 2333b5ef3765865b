console.log('legacy')
exports.name = 'name'
