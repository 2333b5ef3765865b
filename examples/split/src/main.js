import { total, visits } from './visits.js'

const { document } = globalThis
const output = document.querySelector('pre')
output.textContent = `${total(visits)} visits`

document.querySelector('button').addEventListener('click', async () => {
  try {
    const { chart } = await import('./chart.js')
    output.textContent = chart()
  } catch (error) {
    output.textContent = `${error.message}. Click to try again.`
  }
})
