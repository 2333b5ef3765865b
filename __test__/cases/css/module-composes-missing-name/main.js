import names from './a.module.css'
console.log(JSON.stringify(names))
