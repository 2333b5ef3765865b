// Old-style CommonJS: require cycles, and util.inherits found through try/catch.
const { Readable, Transform, Writable, pipeline } = require('readable-stream')

const upper = new Transform({ transform: (chunk, _, done) => done(null, chunk.toString().toUpperCase()) })
const seen = []
const sink = new Writable({
  highWaterMark: 1,
  write(chunk, _, done) {
    seen.push(String(chunk))
    setImmediate(done)
  },
})
pipeline(Readable.from(['a', 'é', 'c']), upper, sink, async error => {
  console.log(error, seen, upper instanceof Writable)
  for await (const n of Readable.from([1, 2])) console.log(n)
  sink.once('error', ({ code }) => console.log(code)).write('late')
})
