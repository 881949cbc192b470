// out = silu(x[0]) x[1], for the two halves of one f16 buffer, worked out in f32.
!halves = tensor_view<2x?xf16, strides=[?,1]>
!half_tiles = partition_view<tile=(1x128), !halves>
!vector = tensor_view<?xf16, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!stored = tile<1x128xf16>
!run = tile<1x128xf32>

cuda_tile.module @elementwise {
  entry @swiglu_half(%x: tile<ptr<f16>>, %out: tile<ptr<f16>>, %n: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %x_halves = make_tensor_view %x, shape = [2, %n], strides = [%n, 1] : tile<i32> -> !halves
    %x_tiles = make_partition_view %x_halves : !half_tiles
    %narrow_gate, %t0 = load_view_tko weak %x_tiles[%c0, %block]
        : !half_tiles, tile<i32> -> !stored, token
    %narrow_value, %t1 = load_view_tko weak %x_tiles[%c1, %block]
        : !half_tiles, tile<i32> -> !stored, token
    %gate = ftof %narrow_gate : !stored -> !run
    %value = ftof %narrow_value : !stored -> !run

    %negated = negf %gate : !run
    %odds = exp %negated : !run
    %ones = constant <f32: 1.0> : !run
    %divisor = addf %ones, %odds : !run
    %swish = divf %gate, %divisor : !run
    %product = mulf %swish, %value : !run

    %rounded = ftof %product : !run -> !stored
    %result = reshape %rounded : !stored -> tile<128xf16>
    %out_vector = make_tensor_view %out, shape = [%n], strides = [1] : tile<i32> -> !vector
    %out_tiles = make_partition_view %out_vector : !tiles
    %t2 = store_view_tko weak %result, %out_tiles[%block]
        : tile<128xf16>, !tiles, tile<i32> -> token
    return
  }
}
