let v1 = 'b'
console.log(v1)
