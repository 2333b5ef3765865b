// Serves one request of its own with two native addons, and logs the response through a worker thread.
import { once } from 'node:events'
import { createServer, get } from 'node:http'
import { text } from 'node:stream/consumers'
import * as argon2 from '@node-rs/argon2'
import bcrypt from 'bcrypt'
import pino from 'pino'

const logger = pino({ base: null, timestamp: false, transport: { targets: [{ target: 'pino/file' }] } })

const server = createServer(({ url }, response) => {
  const isBcryptValid = bcrypt.compareSync(url, bcrypt.hashSync(url, 4))
  const isArgon2Valid = argon2.verifySync(argon2.hashSync(url), url)
  response.end(`bcrypt ${isBcryptValid}, argon2 ${isArgon2Valid}`)
})

server.listen(0, '127.0.0.1', async () => {
  const [response] = await once(get(`http://127.0.0.1:${server.address().port}/password`, { agent: false }), 'response')
  logger.info(await text(response))
  server.close()
})
