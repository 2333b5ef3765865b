let module = 123
export = module
