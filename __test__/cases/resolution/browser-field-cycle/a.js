console.log('a.js')
