const subject = {
  color: 'amber',
  read() {
    return this.color
  },
  inner: {
    self() {
      return this === subject.inner
    },
  },
}
const none = null
log(
  subject?.read(),
  (subject?.read)(),
  subject.read?.(),
  subject?.['inner']?.self?.(),
  none?.a.b.c,
  none?.[log('skipped')],
)
log(delete none?.a, delete subject?.color, subject.color, subject.missing?.(log('skipped')))
attempt(() => (none?.a).b)
const depth = (n, value = (n ? { next: n } : none)?.next ?? 'end') => value
log(depth(1), depth(0))
