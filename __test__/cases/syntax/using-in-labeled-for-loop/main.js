let i = 0
a: b: for (
  using r = {
    [Symbol.dispose]() {
      console.log('disposed', i)
    },
  };
  i < 2;
  i++
) {
  for (;;) continue a
}
