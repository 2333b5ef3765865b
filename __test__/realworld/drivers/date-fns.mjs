// Dual package with a very large exports map and barrel files.
import { format, parse, addBusinessDays, formatDistance, intervalToDuration, eachWeekOfInterval } from 'date-fns'
import { de, ja } from 'date-fns/locale'

const start = parse('29 February 2024 13:05', 'd MMMM yyyy HH:mm', new Date(0))
const end = addBusinessDays(start, 45)
console.log(
  format(end, 'PPPPp', { locale: de }),
  format(end, 'PPPP', { locale: ja }),
  formatDistance(start, end, { addSuffix: true }),
)
console.log(JSON.stringify(intervalToDuration({ start, end })), eachWeekOfInterval({ start, end }).length)
