const provide = (token: unknown) => (target: unknown) => void log(token === target)
@provide(Service)
class Service {}
