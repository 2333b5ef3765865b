const secret = 2
export let other = secret
