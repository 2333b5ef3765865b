console.log('shared/a.ts')
