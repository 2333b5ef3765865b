const getParent = Object.getPrototypeOf
const asyncIteratorPrototype = getParent(Object.getPrototypeOf(async function* () {}).prototype)
const generatorPrototype = Reflect.getPrototypeOf(function* () {}).prototype
const asyncGenerator = (async function* () {})(),
  generator = (function* () {})(),
  inherited = []
log(
  getParent(getParent(getParent(asyncGenerator))) === asyncIteratorPrototype,
  getParent(getParent(generator)) === generatorPrototype,
)
for (const key in asyncGenerator) inherited.push(key)
log(inherited, getParent(generatorPrototype) === Iterator.prototype)
;(async () => {
  for await (const item of { __proto__: asyncIteratorPrototype, next: async () => ({ done: log(true) }) });
})()
