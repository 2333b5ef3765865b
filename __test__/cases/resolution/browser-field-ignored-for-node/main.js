import 'p'
