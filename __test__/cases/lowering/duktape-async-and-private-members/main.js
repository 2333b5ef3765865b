import { Queue } from './queue.js'
async function main() {
  const queue = new Queue(new Set([1, 2, 3]))
  for await (const item of queue.drain()) print(item, { ...queue.stats }.taken)
  try {
    await Promise.reject(new Error('rejected'))
  } catch ({ message }) {
    print(message)
  }
}
main()
while (timers.length) timers.shift()()
