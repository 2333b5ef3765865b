class A { static [A.key] = 1 }
f(class B { [B]() {} });
class C { static self = C; [A.key]() { return class { [C.key]() {} } } }
