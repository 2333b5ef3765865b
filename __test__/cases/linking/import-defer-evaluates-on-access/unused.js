console.log('unused')
export {}
