console.log('b.js')
