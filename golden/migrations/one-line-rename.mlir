// RUN: mlirtext rewrite %s --rename my.tile your.tile

// A my.tile is not a my.tile_all.
// CHECK: %[[T:.+]] = my.tile
%my.tile = my.tile {like = "my.tile"} : i32
