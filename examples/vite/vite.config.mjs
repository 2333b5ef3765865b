// From the checkout: node node_modules/vite8/bin/vite.js examples/vite
import rbundle from 'rbundle/vite'

export default {
  plugins: [rbundle()],
}
