import 'p/pages/[id].js'
import 'p/[all].js'
