var yield = 1,
  𐀀 = 2
;(async () => log(yield + 1, { 𐀀 }, await yield))()
