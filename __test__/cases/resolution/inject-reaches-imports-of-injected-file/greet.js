export const greet = () => 'from ' + config.name
