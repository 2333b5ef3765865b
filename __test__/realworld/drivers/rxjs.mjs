// platform: browser
// The exports map picks a different build for browsers; uses tslib helpers.
import {
  range,
  of,
  from,
  Subject,
  combineLatest,
  throwError,
  lastValueFrom,
  map,
  filter,
  scan,
  mergeMap,
  catchError,
  toArray,
  bufferCount,
  delay,
} from 'rxjs'

const [a, b] = [new Subject(), new Subject()]
combineLatest([a, b]).subscribe(pair => console.log(pair.join('+')))
a.next(1)
b.next(2)
a.next(3)
throwError(() => new Error('boom'))
  .pipe(catchError(error => of(error.message)))
  .subscribe(text => console.log(text))
lastValueFrom(
  range(1, 10).pipe(
    filter(n => n % 2),
    scan((sum, n) => sum + n),
    mergeMap(n => from(Promise.resolve(n))),
    map(n => n * 3),
    bufferCount(2),
    delay(1),
    toArray(),
  ),
).then(result => console.log(JSON.stringify(result)))
