console.log('inner')
