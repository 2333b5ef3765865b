import { svelte } from '@sveltejs/vite-plugin-svelte'
import rbundle from '../../../../lib/vite/index.js'

export default { plugins: [svelte(), rbundle()] }
