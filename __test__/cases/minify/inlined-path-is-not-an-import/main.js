const name = 'absent'
const load = require
try {
  require(name)
} catch {
  try {
    load('absent')
  } catch {
    console.log('no')
  }
}
