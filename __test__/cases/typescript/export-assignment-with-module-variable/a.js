console.log(require('./b'))
