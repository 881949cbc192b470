// out = the index of the nearest other point in space, the lowest of equals. A block measures one
// point against them all, and there are at most 128. A fourth axis reads as zero.
!matrix = tensor_view<?x3xf32, strides=[3,1]>
!whole = partition_view<tile=(128x4), padding_value = zero, !matrix>
!single = partition_view<tile=(1x4), padding_value = zero, !matrix>
!cloud = tile<128x4xf32>
!run = tile<128xf32>
!lanes = tile<128xi32>
!mask = tile<128xi1>

cuda_tile.module @geometry {
  entry @nearest_idx(%points: tile<ptr<f32>>, %out: tile<ptr<i32>>, %n: tile<i32>) {
    %self, %by, %bz = get_tile_block_id : tile<i32>
    %c0 = constant <i32: 0> : tile<i32>
    %point_matrix = make_tensor_view %points, shape = [%n, 3], strides = [3, 1]
        : tile<i32> -> !matrix
    %point_tiles = make_partition_view %point_matrix : !whole
    %point_rows = make_partition_view %point_matrix : !single
    %all, %t0 = load_view_tko weak %point_tiles[%c0, %c0] : !whole, tile<i32> -> !cloud, token
    %own, %t1 = load_view_tko weak %point_rows[%self, %c0]
        : !single, tile<i32> -> tile<1x4xf32>, token
    %owns = broadcast %own : tile<1x4xf32> -> !cloud
    %apart = subf %all, %owns : !cloud
    %square = mulf %apart, %apart : !cloud
    %distance = reduce %square dim=1 identities=[0.0 : f32] : !cloud -> !run
      (%p: tile<f32>, %q: tile<f32>) {
        %r = addf %p, %q : tile<f32>
        yield %r : tile<f32>
      }

    %lane = iota : !lanes
    %n1 = reshape %n : tile<i32> -> tile<1xi32>
    %ends = broadcast %n1 : tile<1xi32> -> !lanes
    %self1 = reshape %self : tile<i32> -> tile<1xi32>
    %selves = broadcast %self1 : tile<1xi32> -> !lanes
    %inside = cmpi less_than %lane, %ends, signed : !lanes -> !mask
    %is_other = cmpi not_equal %lane, %selves, signed : !lanes -> !mask
    %is_candidate = andi %inside, %is_other : !mask
    %far = constant <f32: 0x7F800000> : !run
    %key = select %is_candidate, %distance, %far : !mask, !run
    %least, %nearest = reduce %key, %lane dim=0 identities=[0x7F800000 : f32, 128 : i32]
        : !run, !lanes -> tile<f32>, tile<i32>
      (%p: tile<f32>, %q: tile<f32>, %i: tile<i32>, %j: tile<i32>) {
        %is_nearer = cmpf less_than ordered %p, %q : tile<f32> -> tile<i1>
        %is_tie = cmpf equal ordered %p, %q : tile<f32> -> tile<i1>
        %is_lower = cmpi less_than %i, %j, signed : tile<i32> -> tile<i1>
        %wins = select %is_tie, %is_lower, %is_nearer : tile<i1>, tile<i1>
        %r = select %wins, %p, %q : tile<i1>, tile<f32>
        %k = select %wins, %i, %j : tile<i1>, tile<i32>
        yield %r, %k : tile<f32>, tile<i32>
      }
    %out_at = offset %out, %self : tile<ptr<i32>>, tile<i32> -> tile<ptr<i32>>
    %t2 = store_ptr_tko weak %out_at, %nearest : tile<ptr<i32>>, tile<i32> -> token
    return
  }
}
