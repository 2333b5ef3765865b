var __dirname = 'own'
console.log(eval('__dirname'))
