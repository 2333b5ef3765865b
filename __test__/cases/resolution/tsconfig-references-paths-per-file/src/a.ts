import name from '@project'
console.log(name)
