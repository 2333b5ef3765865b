// ES modules only, with `#name` subpath imports.
import { Chalk, foregroundColorNames } from 'chalk'

for (const level of [1, 2, 3]) {
  const chalk = new Chalk({ level })
  console.log(JSON.stringify(chalk.bold.hex('#ff8800')(`a ${chalk.underline.bgBlue('b\nc')} d`)))
}
console.log(foregroundColorNames.join())
