import b from './b.json'
console.log(Object.keys(b), b.polluted)
