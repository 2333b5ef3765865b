console.log(require('path').sep.length)
