require('p')
