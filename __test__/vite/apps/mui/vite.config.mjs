import react from '@vitejs/plugin-react'
import rbundle from '../../../../lib/vite/index.js'

export default { plugins: [react(), rbundle()] }
