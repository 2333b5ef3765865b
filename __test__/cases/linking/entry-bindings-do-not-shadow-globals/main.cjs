const URL = require('./url.cjs'),
  Object = 1,
  { length: Promise } = ''
import('./lazy.mjs').then(m => console.log(URL, Object, Promise, m.a))
