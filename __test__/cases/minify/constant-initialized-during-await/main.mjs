async function main() {
  const x = await 1
  show(x)
}
main()
const show = console.log
main()
