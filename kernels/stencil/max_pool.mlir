// The maximum of each whole k by k window, passing over NaNs. Each block makes 4 by 16 outputs. A
// view with a step of k, starting at x[s, t], holds element (s, t) of every window.
!lattice = tensor_view<?x?xf16, strides=[?,?]>
!matrix = tensor_view<?x?xf16, strides=[?,1]>
!x_tiles = partition_view<tile=(4x16), !lattice>
!out_tiles = partition_view<tile=(4x16), !matrix>
!values = tile<4x16xf16>

cuda_tile.module @stencil {
  entry @max_pool(%x: tile<ptr<f16>>, %out: tile<ptr<f16>>, %h: tile<i32>, %w: tile<i32>,
                  %k: tile<i32>) {
    %row, %column, %bz = get_tile_block_id : tile<i32>
    %height = divi %h, %k signed : tile<i32>
    %width = divi %w, %k signed : tile<i32>
    %band = muli %k, %w : tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %minus_infinity = constant <f16: 0xFC00> : !values
    %peak = for %s in (%c0 to %k, step %c1) : tile<i32>
        iter_values(%above = %minus_infinity) -> (!values) {
      %through = for %t in (%c0 to %k, step %c1) : tile<i32>
          iter_values(%so_far = %above) -> (!values) {
        %shifted_row = muli %s, %w : tile<i32>
        %shifted_index = addi %shifted_row, %t : tile<i32>
        %shifted = offset %x, %shifted_index : tile<ptr<f16>>, tile<i32> -> tile<ptr<f16>>
        %shifted_lattice = make_tensor_view %shifted, shape = [%height, %width], strides = [%band,
            %k] : tile<i32> -> !lattice
        %shifted_tiles = make_partition_view %shifted_lattice : !x_tiles
        %value, %t0 = load_view_tko weak %shifted_tiles[%row, %column]
            : !x_tiles, tile<i32> -> !values, token
        %next = maxf %so_far, %value : !values
        continue %next : !values
      }
      continue %through : !values
    }

    %out_matrix = make_tensor_view %out, shape = [%height, %width], strides = [%width, 1]
        : tile<i32> -> !matrix
    %out_tiles = make_partition_view %out_matrix : !out_tiles
    %stored = store_view_tko weak %peak, %out_tiles[%row, %column]
        : !values, !out_tiles, tile<i32> -> token
    return
  }
}
