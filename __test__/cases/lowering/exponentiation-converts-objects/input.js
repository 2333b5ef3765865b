log(String(Object(2n) ** Object(70n)), { valueOf: () => log(2) } ** { valueOf: () => log(3) }, Object.is((-0) ** 1, -0))
attempt(() => 2n ** { valueOf: () => 2 })
