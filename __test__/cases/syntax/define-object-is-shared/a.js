import './b'
console.log(SETTINGS.n)
