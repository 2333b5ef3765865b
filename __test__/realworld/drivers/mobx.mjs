// platform: browser
// `main` and `module` fields; depends on class field semantics and generator functions.
import { makeAutoObservable, autorun, observable, runInAction, toJS, isFlow } from 'mobx'

class Cart {
  items = []
  discount
  constructor() {
    makeAutoObservable(this)
  }
  get total() {
    return this.items.reduce((sum, n) => sum + n, 0) - (this.discount ?? 0)
  }
  add(price) {
    this.items.push(price)
  }
}
const cart = new Cart()
const notes = observable.map()
autorun(() => console.log(cart.total, [...notes.keys()].join()))
cart.add(5)
runInAction(() => {
  cart.add(7)
  cart.discount = 2
  notes.set('gift', true)
})
console.log(JSON.stringify(toJS(cart)), isFlow(cart.add))
