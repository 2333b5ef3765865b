// UMD, with a computed require of locale files.
const moment = require('moment')
require('moment/locale/fr')
require('moment/locale/ru')

const date = moment.utc('2021-03-14T15:09:26')
for (const locale of ['en', 'fr', 'ru']) {
  const local = date.clone().locale(locale)
  console.log(local.format('LLLL'), '|', local.from(date.clone().add(22, 'days')), '|', local.endOf('quarter').week())
}
console.log(moment.duration('P1Y2M3DT4H').asHours(), moment('2021-02-30', 'YYYY-MM-DD', true).isValid())
