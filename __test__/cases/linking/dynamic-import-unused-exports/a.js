const { used } = await import('./b')
used()
