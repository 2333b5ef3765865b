import { visits } from './visits.js'

export const chart = () => visits.map(count => '#'.repeat(count)).join('\n')
