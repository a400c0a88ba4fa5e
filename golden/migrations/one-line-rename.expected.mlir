// RUN: mlirtext rewrite %s --rename my.tile your.tile

// A your.tile is not a my.tile_all.
// CHECK: %[[T:.+]] = your.tile
%my.tile = your.tile {like = "your.tile"} : i32
