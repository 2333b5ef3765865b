// platform: browser
// The `browser` field remaps single files; without it the build needs Node's http. Sends no request.
import axios from 'axios'

const adapter = async config => {
  if (config.url === '/fail') throw new axios.AxiosError('refused', 'E_TEST', config)
  return {
    status: 200,
    headers: {},
    config,
    data: JSON.stringify({ uri: axios.getUri(config), sent: config.data, token: config.headers.get('x-token') }),
  }
}
const client = axios.create({ baseURL: '/api', adapter })
client.interceptors.request.use(config => (config.headers.set('X-Token', 'abc'), config))
async function main() {
  console.log(JSON.stringify((await client.post('/items', { a: [1] }, { params: { q: 'x y', ids: [1, 2] } })).data))
  await client
    .get('/fail')
    .catch(error => console.log(axios.isAxiosError(error), error instanceof Error, error.code, error.message))
}
main()
