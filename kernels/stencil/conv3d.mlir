// A valid convolution of a d by h by w volume with a kd by kh by kw filter. Each block makes 2 by 4
// by 16 outputs. Tap (r, s, t) sees the volume through a view that starts at x[r, s, t].
!volume = tensor_view<?x?x?xf32, strides=[?,?,1]>
!tiles = partition_view<tile=(2x4x16), !volume>
!values = tile<2x4x16xf32>

cuda_tile.module @stencil {
  entry @conv3d(%x: tile<ptr<f32>>, %f: tile<ptr<f32>>, %out: tile<ptr<f32>>, %d: tile<i32>,
                %h: tile<i32>, %w: tile<i32>, %kd: tile<i32>, %kh: tile<i32>, %kw: tile<i32>) {
    %slab, %row, %column = get_tile_block_id : tile<i32>
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %depth_less_one = subi %d, %kd : tile<i32>
    %depth = addi %depth_less_one, %c1 : tile<i32>
    %height_less_one = subi %h, %kh : tile<i32>
    %height = addi %height_less_one, %c1 : tile<i32>
    %width_less_one = subi %w, %kw : tile<i32>
    %width = addi %width_less_one, %c1 : tile<i32>
    %x_plane = muli %h, %w : tile<i32>

    %zeros = constant <f32: 0.0> : !values
    %sum = for %r in (%c0 to %kd, step %c1) : tile<i32>
        iter_values(%in_front = %zeros) -> (!values) {
      %through_plane = for %s in (%c0 to %kh, step %c1) : tile<i32>
          iter_values(%above = %in_front) -> (!values) {
        %x_lines = muli %r, %h : tile<i32>
        %x_line = addi %x_lines, %s : tile<i32>
        %f_lines = muli %r, %kh : tile<i32>
        %f_line = addi %f_lines, %s : tile<i32>
        %through_line = for %t in (%c0 to %kw, step %c1) : tile<i32>
            iter_values(%partial = %above) -> (!values) {
          %shifted_row = muli %x_line, %w : tile<i32>
          %shifted_index = addi %shifted_row, %t : tile<i32>
          %shifted = offset %x, %shifted_index : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
          %shifted_volume = make_tensor_view %shifted, shape = [%depth, %height,
              %width], strides = [%x_plane, %w, 1] : tile<i32> -> !volume
          %shifted_tiles = make_partition_view %shifted_volume : !tiles
          %window, %t0 = load_view_tko weak %shifted_tiles[%slab, %row, %column]
              : !tiles, tile<i32> -> !values, token
          %tap_row = muli %f_line, %kw : tile<i32>
          %tap_index = addi %tap_row, %t : tile<i32>
          %tap_at = offset %f, %tap_index : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
          %tap, %t1 = load_ptr_tko weak %tap_at : tile<ptr<f32>> -> tile<f32>, token
          %tap1 = reshape %tap : tile<f32> -> tile<1x1x1xf32>
          %taps = broadcast %tap1 : tile<1x1x1xf32> -> tile<2x4x16xf32>
          %next = fma %window, %taps, %partial : !values
          continue %next : !values
        }
        continue %through_line : !values
      }
      continue %through_plane : !values
    }

    %out_plane = muli %height, %width : tile<i32>
    %out_volume = make_tensor_view %out, shape = [%depth, %height, %width], strides = [%out_plane,
        %width, 1] : tile<i32> -> !volume
    %out_tiles = make_partition_view %out_volume : !tiles
    %stored = store_view_tko weak %sum, %out_tiles[%slab, %row, %column]
        : !values, !tiles, tile<i32> -> token
    return
  }
}
