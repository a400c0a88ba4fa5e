// RUN: mlirtext rewrite %s --match 'my.swap %a, %b' --to 'my.exchange %b with %a'

// CHECK: my.swap %[[X]], %{{[a-z]+}}
my.swap %x, %y
