// Private fields and methods, static private state, generators and a subclass of Array.
const { LRUCache } = require('lru-cache')

const evicted = []
const cache = new LRUCache({
  max: 3,
  dispose: (_, key, reason) => evicted.push(`${key}:${reason}`),
  fetchMethod: async key => key.toUpperCase(),
})
for (const key of 'abcd') cache.set(key, key.charCodeAt(0))
cache.get('b')
cache.fetch('z').then(value => console.log(value, JSON.stringify([...cache]), [...cache.rkeys()], evicted))
