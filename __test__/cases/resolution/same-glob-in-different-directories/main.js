console.log(require('./a/src/load')('x'), require('./b/src/load')('x'))
