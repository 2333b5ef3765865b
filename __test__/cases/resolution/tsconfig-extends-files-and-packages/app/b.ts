console.log('app/b.ts')
