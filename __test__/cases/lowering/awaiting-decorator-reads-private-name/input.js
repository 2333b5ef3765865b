const readers = [],
  capture = async read => () => void readers.push(read)
const define = async id =>
  class {
    #id = id
    @(await capture(object => object.#id)) method() {}
  }
Promise.all([define(1), define(2)]).then(classes => log(classes.map((Class, index) => readers[index](new Class()))))
