console.log(Object.entries(LIMITS));
