console.log('eager')
