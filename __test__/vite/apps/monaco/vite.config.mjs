import rbundle from '../../../../lib/vite/index.js'

export default { plugins: [rbundle()] }
