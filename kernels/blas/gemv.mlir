// y = alpha a x + beta y. Each block takes 8 rows. An alpha of 0 reads neither a nor x, and a beta
// of 0 does not read y, so a NaN there stays out of the answer.
!matrix = tensor_view<?x?xf32, strides=[?,1]>
!vector = tensor_view<?xf32, strides=[1]>
!a_tiles = partition_view<tile=(8x32), padding_value = zero, !matrix>
!x_tiles = partition_view<tile=(32), padding_value = zero, !vector>
!y_tiles = partition_view<tile=(8), !vector>
!band = tile<8x32xf32>
!sums = tile<8xf32>

cuda_tile.module @blas {
  entry @gemv(%a: tile<ptr<f32>>, %x: tile<ptr<f32>>, %y: tile<ptr<f32>>, %m: tile<i32>,
              %n: tile<i32>, %alpha: tile<f32>, %beta: tile<f32>) {
    %row, %by, %bz = get_tile_block_id : tile<i32>
    %a_matrix = make_tensor_view %a, shape = [%m, %n], strides = [%n, 1] : tile<i32> -> !matrix
    %a_tiles = make_partition_view %a_matrix : !a_tiles
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !x_tiles
    %y_vector = make_tensor_view %y, shape = [%m], strides = [1] : tile<i32> -> !vector
    %y_tiles = make_partition_view %y_vector : !y_tiles

    %zero = constant <f32: 0.0> : tile<f32>
    %reads_a = cmpf not_equal unordered %alpha, %zero : tile<f32> -> tile<i1>
    %scaled = if %reads_a -> (!sums) {
      %rows, %steps = get_index_space_shape %a_tiles : !a_tiles -> tile<i32>
      %c0 = constant <i32: 0> : tile<i32>
      %c1 = constant <i32: 1> : tile<i32>
      %zeros = constant <f32: 0.0> : !band
      %lanes = for %step in (%c0 to %steps, step %c1) : tile<i32>
          iter_values(%partial = %zeros) -> (!band) {
        %left, %t0 = load_view_tko weak %a_tiles[%row, %step] : !a_tiles, tile<i32> -> !band, token
        %part, %t1 = load_view_tko weak %x_tiles[%step] : !x_tiles, tile<i32> -> tile<32xf32>, token
        %part1 = reshape %part : tile<32xf32> -> tile<1x32xf32>
        %right = broadcast %part1 : tile<1x32xf32> -> tile<8x32xf32>
        %next = fma %left, %right, %partial : !band
        continue %next : !band
      }
      %sum = reduce %lanes dim=1 identities=[0.0 : f32] : !band -> !sums
        (%p: tile<f32>, %q: tile<f32>) {
          %r = addf %p, %q : tile<f32>
          yield %r : tile<f32>
        }
      %alpha1 = reshape %alpha : tile<f32> -> tile<1xf32>
      %alphas = broadcast %alpha1 : tile<1xf32> -> tile<8xf32>
      %product = mulf %alphas, %sum : !sums
      yield %product : !sums
    } else {
      %nothing = constant <f32: 0.0> : !sums
      yield %nothing : !sums
    }

    %reads_y = cmpf not_equal unordered %beta, %zero : tile<f32> -> tile<i1>
    %result, %ready = if %reads_y -> (!sums, token) {
      %old, %read = load_view_tko weak %y_tiles[%row] : !y_tiles, tile<i32> -> !sums, token
      %beta1 = reshape %beta : tile<f32> -> tile<1xf32>
      %betas = broadcast %beta1 : tile<1xf32> -> tile<8xf32>
      %updated = fma %betas, %old, %scaled : !sums
      yield %updated, %read : !sums, token
    } else {
      %unordered = make_token : token
      yield %scaled, %unordered : !sums, token
    }
    %stored = store_view_tko weak %result, %y_tiles[%row] token = %ready
        : !sums, !y_tiles, tile<i32> -> token
    return
  }
}
