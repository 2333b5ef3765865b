export let v1 = 'c'
