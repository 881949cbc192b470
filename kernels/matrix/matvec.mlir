// y = a x. Each block takes 8 rows, adds their products lane by lane, then folds the lanes.
!matrix = tensor_view<?x?xf32, strides=[?,1]>
!vector = tensor_view<?xf32, strides=[1]>
!a_tiles = partition_view<tile=(8x32), padding_value = zero, !matrix>
!x_tiles = partition_view<tile=(32), padding_value = zero, !vector>
!y_tiles = partition_view<tile=(8), !vector>
!band = tile<8x32xf32>

cuda_tile.module @matrix {
  entry @matvec(%a: tile<ptr<f32>>, %x: tile<ptr<f32>>, %y: tile<ptr<f32>>, %m: tile<i32>,
                %n: tile<i32>) {
    %row, %by, %bz = get_tile_block_id : tile<i32>
    %a_matrix = make_tensor_view %a, shape = [%m, %n], strides = [%n, 1] : tile<i32> -> !matrix
    %a_tiles = make_partition_view %a_matrix : !a_tiles
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !x_tiles
    %rows, %steps = get_index_space_shape %a_tiles : !a_tiles -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : !band
    %lanes = for %step in (%c0 to %steps, step %c1) : tile<i32>
        iter_values(%partial = %zeros) -> (!band) {
      %left, %t0 = load_view_tko weak %a_tiles[%row, %step] : !a_tiles, tile<i32> -> !band, token
      %part, %t1 = load_view_tko weak %x_tiles[%step] : !x_tiles, tile<i32> -> tile<32xf32>, token
      %part1 = reshape %part : tile<32xf32> -> tile<1x32xf32>
      %right = broadcast %part1 : tile<1x32xf32> -> !band
      %next = fma %left, %right, %partial : !band
      continue %next : !band
    }
    %sum = reduce %lanes dim=1 identities=[0.0 : f32] : !band -> tile<8xf32>
      (%p: tile<f32>, %q: tile<f32>) {
        %r = addf %p, %q : tile<f32>
        yield %r : tile<f32>
      }

    %y_vector = make_tensor_view %y, shape = [%m], strides = [1] : tile<i32> -> !vector
    %y_tiles = make_partition_view %y_vector : !y_tiles
    %t2 = store_view_tko weak %sum, %y_tiles[%row] : tile<8xf32>, !y_tiles, tile<i32> -> token
    return
  }
}
