module.exports = new (class {
  value = 'own'
  then(resolve) {
    resolve('awaited')
  }
})()
