// RUN: mlirtext rewrite %s -r fuse-forall --explain
!all = tensor<4x4xf32>
!line = tensor<4xf32>
func.func @counts(%input: !all, %line: !line) {
  %empty = arith.constant dense<0.0> : !all
  %rows = scf.forall (%i) in (2) shared_outs(%out = %empty) -> (!all) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %line into %out[%i, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>]}
  %columns = scf.forall (%j) in (4) shared_outs(%out = %input) -> (!all) {
    %column = tensor.extract_slice %rows[0, %j] [4, 1] [1, 1] : !all to !line
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %column into %out[%j, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>]}
  return
}
func.func @dynamic_bound(%input: !all, %line: !line, %n: index) {
  %empty = tensor.empty() : !all
  %rows = scf.forall (%i) in (4) shared_outs(%out = %empty) -> (!all) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %line into %out[%i, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>]}
  %columns = scf.forall (%j) in (%n) shared_outs(%out = %input) -> (!all) {
    %column = tensor.extract_slice %rows[0, %j] [4, 1] [1, 1] : !all to !line
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %column into %out[%j, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>]}
  return
}
func.func @lower_bound(%input: !all, %line: !line) {
  %empty = tensor.empty() : !all
  %rows = scf.forall (%i) = (1) to (4) step (1) shared_outs(%out = %empty) -> (!all) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %line into %out[%i, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>]}
  %columns = scf.forall (%j) in (4) shared_outs(%out = %input) -> (!all) {
    %column = tensor.extract_slice %rows[0, %j] [4, 1] [1, 1] : !all to !line
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %column into %out[%j, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>]}
  return
}
func.func @step(%input: !all, %line: !line) {
  %empty = tensor.empty() : !all
  %rows = scf.forall (%i) in (4) shared_outs(%out = %empty) -> (!all) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %line into %out[%i, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>]}
  %columns = scf.forall (%j) = (0) to (4) step (2) shared_outs(%out = %input) -> (!all) {
    %column = tensor.extract_slice %rows[0, %j] [4, 1] [1, 1] : !all to !line
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %column into %out[%j, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>]}
  return
}
func.func @other_mapping(%input: !all, %line: !line) {
  %empty = tensor.empty() : !all
  %rows = scf.forall (%i) in (4) shared_outs(%out = %empty) -> (!all) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %line into %out[%i, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>]}
  %columns = scf.forall (%j) in (4) shared_outs(%out = %input) -> (!all) {
    %column = tensor.extract_slice %rows[0, %j] [4, 1] [1, 1] : !all to !line
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %column into %out[%j, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.warp<x>]}
  return
}
func.func @blocks(%input: !all, %line: !line) {
  %empty = tensor.empty() : !all
  %rows = scf.forall (%i) in (4) shared_outs(%out = %empty) -> (!all) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %line into %out[%i, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.block<x>]}
  %columns = scf.forall (%j) in (4) shared_outs(%out = %input) -> (!all) {
    %column = tensor.extract_slice %rows[0, %j] [4, 1] [1, 1] : !all to !line
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %column into %out[%j, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.block<x>]}
  return
}
func.func @unmapped_producer(%input: !all, %line: !line) {
  %empty = tensor.empty() : !all
  %rows = scf.forall (%i) in (4) shared_outs(%out = %empty) -> (!all) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %line into %out[%i, 0] [1, 4] [1, 1] : !line into !all
    }
  }
  %columns = scf.forall (%j) in (4) shared_outs(%out = %input) -> (!all) {
    %column = tensor.extract_slice %rows[0, %j] [4, 1] [1, 1] : !all to !line
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %column into %out[%j, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>]}
  return
}
func.func @unmapped_consumer(%input: !all, %line: !line) {
  %empty = tensor.empty() : !all
  %rows = scf.forall (%i) in (4) shared_outs(%out = %empty) -> (!all) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %line into %out[%i, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>]}
  %columns = scf.forall (%j) in (4) shared_outs(%out = %input) -> (!all) {
    %column = tensor.extract_slice %rows[0, %j] [4, 1] [1, 1] : !all to !line
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %column into %out[%j, 0] [1, 4] [1, 1] : !line into !all
    }
  }
  return
}
func.func @two_uses(%input: !all, %line: !line) {
  %empty = tensor.empty() : !all
  %rows = scf.forall (%i) in (4) shared_outs(%out = %empty) -> (!all) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %line into %out[%i, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>]}
  %columns = scf.forall (%j) in (4) shared_outs(%out = %input) -> (!all) {
    %column = tensor.extract_slice %rows[0, %j] [4, 1] [1, 1] : !all to !line
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %column into %out[%j, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>]}
  %sum = arith.addf %rows, %rows : !all
  return
}
func.func @two_results(%input: !all, %line: !line) {
  %empty = tensor.empty() : !all
  %rows:2 = scf.forall (%i) in (4) shared_outs(%out = %empty, %other = %empty) -> (!all, !all) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %line into %out[%i, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>]}
  %columns = scf.forall (%j) in (4) shared_outs(%out = %input) -> (!all) {
    %column = tensor.extract_slice %rows#0[0, %j] [4, 1] [1, 1] : !all to !line
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %column into %out[%j, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>]}
  return
}
func.func @second_result(%input: !all, %line: !line) {
  %empty = tensor.empty() : !all
  %rows, %others = scf.forall (%i) in (4) shared_outs(%out = %empty, %other = %empty) -> (!all, !all) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %line into %out[%i, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>]}
  %columns = scf.forall (%j) in (4) shared_outs(%out = %input) -> (!all) {
    %column = tensor.extract_slice %others[0, %j] [4, 1] [1, 1] : !all to !line
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %column into %out[%j, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>]}
  return
}
func.func @two_writes(%input: !all, %line: !line) {
  %empty = tensor.empty() : !all
  %rows = scf.forall (%i) in (4) shared_outs(%out = %empty) -> (!all) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %line into %out[%i, 0] [1, 4] [1, 1] : !line into !all
      tensor.parallel_insert_slice %line into %out[%i, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>]}
  %columns = scf.forall (%j) in (4) shared_outs(%out = %input) -> (!all) {
    %column = tensor.extract_slice %rows[0, %j] [4, 1] [1, 1] : !all to !line
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %column into %out[%j, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>]}
  return
}
func.func @argument_as_initial_value(%input: !all, %line: !line) {
  %rows = scf.forall (%i) in (4) shared_outs(%out = %input) -> (!all) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %line into %out[%i, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>]}
  %columns = scf.forall (%j) in (4) shared_outs(%out = %input) -> (!all) {
    %column = tensor.extract_slice %rows[0, %j] [4, 1] [1, 1] : !all to !line
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %column into %out[%j, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>]}
  return
}
func.func @nested_effect(%input: !all, %line: !line, %c: i1) {
  %empty = tensor.empty() : !all
  %rows = scf.forall (%i) in (4) shared_outs(%out = %empty) -> (!all) {
    scf.if %c {
      vector.print %i : index
    }
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %line into %out[%i, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>]}
  %columns = scf.forall (%j) in (4) shared_outs(%out = %input) -> (!all) {
    %column = tensor.extract_slice %rows[0, %j] [4, 1] [1, 1] : !all to !line
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %column into %out[%j, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>]}
  return
}
func.func @memory(%input: !all, %line: !line, %m: memref<4xf32>, %x: f32) {
  %empty = tensor.empty() : !all
  %rows = scf.forall (%i) in (4) shared_outs(%out = %empty) -> (!all) {
    linalg.fill ins(%x : f32) outs(%m : memref<4xf32>)
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %line into %out[%i, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>]}
  %columns = scf.forall (%j) in (4) shared_outs(%out = %input) -> (!all) {
    %column = tensor.extract_slice %rows[0, %j] [4, 1] [1, 1] : !all to !line
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %column into %out[%j, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>]}
  return
}
func.func @own_thread_id(%input: !all, %line: !line) {
  %empty = tensor.empty() : !all
  %rows = scf.forall (%i) in (4) shared_outs(%out = %empty) -> (!all) {
    %id = gpu.thread_id x
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %line into %out[%i, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>]}
  %columns = scf.forall (%j) in (4) shared_outs(%out = %input) -> (!all) {
    %column = tensor.extract_slice %rows[0, %j] [4, 1] [1, 1] : !all to !line
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %column into %out[%j, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>]}
  return
}
func.func @attribute(%input: !all, %line: !line) {
  %empty = tensor.empty() : !all
  %rows = scf.forall (%i) in (4) shared_outs(%out = %empty) -> (!all) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %line into %out[%i, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>], unroll}
  %columns = scf.forall (%j) in (4) shared_outs(%out = %input) -> (!all) {
    %column = tensor.extract_slice %rows[0, %j] [4, 1] [1, 1] : !all to !line
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %column into %out[%j, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>]}
  return
}
func.func @conditional_read(%input: !all, %line: !line, %c: i1) {
  %empty = tensor.empty() : !all
  %rows = scf.forall (%i) in (4) shared_outs(%out = %empty) -> (!all) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %line into %out[%i, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>]}
  %columns = scf.forall (%j) in (4) shared_outs(%out = %input) -> (!all) {
    %column = scf.if %c -> !line {
      %0 = tensor.extract_slice %rows[0, %j] [4, 1] [1, 1] : !all to !line
      scf.yield %0 : !line
    } else {
      scf.yield %line : !line
    }
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %column into %out[%j, 0] [1, 4] [1, 1] : !line into !all
    }
  } {mapping = [#gpu.thread<x>]}
  return
}
func.func @within_warps(%input: !all, %line: !line) {
  scf.forall (%warp) in (2) {
    %empty = tensor.empty() : !all
    %rows = scf.forall (%i) in (4) shared_outs(%out = %empty) -> (!all) {
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %line into %out[%i, 0] [1, 4] [1, 1] : !line into !all
      }
    } {mapping = [#gpu.thread<x>]}
    %columns = scf.forall (%j) in (4) shared_outs(%out = %input) -> (!all) {
      %column = tensor.extract_slice %rows[0, %j] [4, 1] [1, 1] : !all to !line
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %column into %out[%j, 0] [1, 4] [1, 1] : !line into !all
      }
    } {mapping = [#gpu.thread<x>]}
  } {mapping = [#gpu.warp<x>]}
  return
}
