import 'heavy'
