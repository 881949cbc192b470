// labels = the index of the nearest centroid in the plane, the lowest of equals. A block takes 32
// samples past every centroid.
!reals = tensor_view<?xf32, strides=[1]>
!integers = tensor_view<?xi32, strides=[1]>
!tiles = partition_view<tile=(32), !reals>
!label_tiles = partition_view<tile=(32), !integers>
!run = tile<32xf32>
!lanes = tile<32xi32>

cuda_tile.module @geometry {
  entry @kmeans_assign(%data_x: tile<ptr<f32>>, %data_y: tile<ptr<f32>>,
                       %centroid_x: tile<ptr<f32>>, %centroid_y: tile<ptr<f32>>,
                       %labels: tile<ptr<i32>>, %n: tile<i32>, %k: tile<i32>) {
    %part, %by, %bz = get_tile_block_id : tile<i32>
    %x_vector = make_tensor_view %data_x, shape = [%n], strides = [1] : tile<i32> -> !reals
    %x_tiles = make_partition_view %x_vector : !tiles
    %y_vector = make_tensor_view %data_y, shape = [%n], strides = [1] : tile<i32> -> !reals
    %y_tiles = make_partition_view %y_vector : !tiles
    %x, %t0 = load_view_tko weak %x_tiles[%part] : !tiles, tile<i32> -> !run, token
    %y, %t1 = load_view_tko weak %y_tiles[%part] : !tiles, tile<i32> -> !run, token

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %far = constant <f32: 0x7F800000> : !run
    %first = constant <i32: 0> : !lanes
    %least, %label = for %j in (%c0 to %k, step %c1) : tile<i32>
        iter_values(%best = %far, %best_label = %first) -> (!run, !lanes) {
      %cx_at = offset %centroid_x, %j : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
      %cy_at = offset %centroid_y, %j : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
      %cx, %t2 = load_ptr_tko weak %cx_at : tile<ptr<f32>> -> tile<f32>, token
      %cy, %t3 = load_ptr_tko weak %cy_at : tile<ptr<f32>> -> tile<f32>, token
      %cx1 = reshape %cx : tile<f32> -> tile<1xf32>
      %cxs = broadcast %cx1 : tile<1xf32> -> !run
      %cy1 = reshape %cy : tile<f32> -> tile<1xf32>
      %cys = broadcast %cy1 : tile<1xf32> -> !run
      %dx = subf %x, %cxs : !run
      %dy = subf %y, %cys : !run
      %dx2 = mulf %dx, %dx : !run
      %distance = fma %dy, %dy, %dx2 : !run
      %is_nearer = cmpf less_than ordered %distance, %best : !run -> tile<32xi1>
      %j1 = reshape %j : tile<i32> -> tile<1xi32>
      %js = broadcast %j1 : tile<1xi32> -> !lanes
      %next_best = select %is_nearer, %distance, %best : tile<32xi1>, !run
      %next_label = select %is_nearer, %js, %best_label : tile<32xi1>, !lanes
      continue %next_best, %next_label : !run, !lanes
    }

    %label_vector = make_tensor_view %labels, shape = [%n], strides = [1] : tile<i32> -> !integers
    %label_tiles = make_partition_view %label_vector : !label_tiles
    %t4 = store_view_tko weak %label, %label_tiles[%part] : !lanes, !label_tiles, tile<i32> -> token
    return
  }
}
