// A deep CommonJS dependency tree with JSON files and a dynamic require.
const express = require('express')
const http = require('node:http')

const app = express()
app.use(express.json())
app.post('/items/:id', (req, res) =>
  res.status(201).cookie('seen', 'a b').json({ id: req.params.id, query: req.query, body: req.body }),
)
const server = app.listen(0, '127.0.0.1', () => {
  const target = { host: '127.0.0.1', port: server.address().port, path: '/items/7?tag=a&tag=b', method: 'POST' }
  http
    .request({ ...target, headers: { 'content-type': 'application/json', connection: 'close' } }, res => {
      let body = ''
      res
        .on('data', chunk => (body += chunk))
        .on('end', () => {
          console.log(res.statusCode, res.headers['content-type'], res.headers.etag, res.headers['set-cookie'], body)
          server.close()
        })
    })
    .end('{"name":"thé"}')
})
