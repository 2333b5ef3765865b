function f() {}
console.log(f.name)
