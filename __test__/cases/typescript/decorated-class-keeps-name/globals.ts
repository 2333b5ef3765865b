const log = (...values: any[]) => console.log('globals', JSON.stringify(values))
log(Event.name, Map.name, URL.name)
