let balance = 5
const account = {
  balance: 5,
  add(...amounts) {
    return [this === account, amounts]
  },
}
const jobs = [
  (async () => {
    balance += await 2
  })(),
  (async () => {
    account.balance += await 2
  })(),
  (async () => log([balance, await 1, balance], { before: balance, [await 'k']: balance }, `${balance}${await ''}`))(),
  (async () => log(account.add(balance, await 3), account.add?.(await 4), (await null) ?? (await 'fallback')))(),
]
balance = account.balance = 500
account.add = null
Promise.all(jobs).then(() => log(balance, account.balance))
