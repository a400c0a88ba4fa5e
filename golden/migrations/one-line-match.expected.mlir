// RUN: mlirtext rewrite %s --match 'my.swap %a, %b' --to 'my.exchange %b with %a'

// CHECK: my.exchange %{{[a-z]+}} with %[[X]]
my.exchange %y with %x
