// One step of flocking. An agent is x, y, vx, vy: its velocity moves by alpha towards the mean of
// its neighbours', and it then moves by that velocity. A block takes 16 agents past every other.
!matrix = tensor_view<?x4xf32, strides=[4,1]>
!pairs = partition_view<tile=(16x2), !matrix>
!single = partition_view<tile=(1x2), !matrix>
!vectors = tile<16x2xf32>
!run = tile<16xf32>
!lanes = tile<16xi32>
!mask = tile<16xi1>

cuda_tile.module @geometry {
  entry @agent_step(%agents: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: tile<i32>, %r2: tile<f32>,
                    %alpha: tile<f32>) {
    %band, %by, %bz = get_tile_block_id : tile<i32>
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %agent_matrix = make_tensor_view %agents, shape = [%n, 4], strides = [4, 1]
        : tile<i32> -> !matrix
    %agent_tiles = make_partition_view %agent_matrix : !pairs
    %others = make_partition_view %agent_matrix : !single
    %position, %t0 = load_view_tko weak %agent_tiles[%band, %c0]
        : !pairs, tile<i32> -> !vectors, token
    %velocity, %t1 = load_view_tko weak %agent_tiles[%band, %c1]
        : !pairs, tile<i32> -> !vectors, token
    %c16 = constant <i32: 16> : tile<i32>
    %start = muli %band, %c16 : tile<i32>
    %start1 = reshape %start : tile<i32> -> tile<1xi32>
    %starts = broadcast %start1 : tile<1xi32> -> !lanes
    %lane = iota : !lanes
    %self = addi %starts, %lane : !lanes
    %r21 = reshape %r2 : tile<f32> -> tile<1xf32>
    %reach = broadcast %r21 : tile<1xf32> -> !run

    %zeros = constant <f32: 0.0> : !vectors
    %none = constant <i32: 0> : !lanes
    %pull, %count = for %j in (%c0 to %n, step %c1) : tile<i32>
        iter_values(%pull_so_far = %zeros, %count_so_far = %none) -> (!vectors, !lanes) {
      %place, %t2 = load_view_tko weak %others[%j, %c0] : !single, tile<i32> -> tile<1x2xf32>, token
      %places = broadcast %place : tile<1x2xf32> -> !vectors
      %apart = subf %position, %places : !vectors
      %square = mulf %apart, %apart : !vectors
      %distance = reduce %square dim=1 identities=[0.0 : f32] : !vectors -> !run
        (%p: tile<f32>, %q: tile<f32>) {
          %r = addf %p, %q : tile<f32>
          yield %r : tile<f32>
        }
      %is_near = cmpf less_than ordered %distance, %reach : !run -> !mask
      %j1 = reshape %j : tile<i32> -> tile<1xi32>
      %js = broadcast %j1 : tile<1xi32> -> !lanes
      %is_other = cmpi not_equal %self, %js, signed : !lanes -> !mask
      %is_neighbour = andi %is_near, %is_other : !mask

      %speed, %t3 = load_view_tko weak %others[%j, %c1] : !single, tile<i32> -> tile<1x2xf32>, token
      %speeds = broadcast %speed : tile<1x2xf32> -> !vectors
      %is_neighbour1 = reshape %is_neighbour : !mask -> tile<16x1xi1>
      %both_axes = broadcast %is_neighbour1 : tile<16x1xi1> -> tile<16x2xi1>
      %share = select %both_axes, %speeds, %zeros : tile<16x2xi1>, !vectors
      %next_pull = addf %pull_so_far, %share : !vectors
      %one_more = exti %is_neighbour unsigned : !mask -> !lanes
      %next_count = addi %count_so_far, %one_more : !lanes
      continue %next_pull, %next_count : !vectors, !lanes
    }

    %count1 = reshape %count : !lanes -> tile<16x1xi32>
    %counts = broadcast %count1 : tile<16x1xi32> -> tile<16x2xi32>
    %crowd = itof %counts signed : tile<16x2xi32> -> !vectors
    %mean = divf %pull, %crowd : !vectors
    %gap = subf %mean, %velocity : !vectors
    %alpha1 = reshape %alpha : tile<f32> -> tile<1x1xf32>
    %alphas = broadcast %alpha1 : tile<1x1xf32> -> !vectors
    %steered = fma %alphas, %gap, %velocity : !vectors
    %is_alone = cmpi equal %count, %none, signed : !lanes -> !mask
    %is_alone1 = reshape %is_alone : !mask -> tile<16x1xi1>
    %alone = broadcast %is_alone1 : tile<16x1xi1> -> tile<16x2xi1>
    %new_velocity = select %alone, %velocity, %steered : tile<16x2xi1>, !vectors
    %new_position = addf %position, %new_velocity : !vectors

    %out_matrix = make_tensor_view %out, shape = [%n, 4], strides = [4, 1] : tile<i32> -> !matrix
    %out_tiles = make_partition_view %out_matrix : !pairs
    %t4 = store_view_tko weak %new_position, %out_tiles[%band, %c0]
        : !vectors, !pairs, tile<i32> -> token
    %t5 = store_view_tko weak %new_velocity, %out_tiles[%band, %c1]
        : !vectors, !pairs, tile<i32> -> token
    return
  }
}
