console.log(typeof f)
if (true) {
  function f() {}
}
console.log(f.name)
