// out = a + b over n lanes, through pointers. A mask keeps the last block inside the buffers.
cuda_tile.module @elementwise {
  entry @masked_vadd(%a: tile<ptr<f32>>, %b: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %width = constant <i32: 128> : tile<i32>
    %first = muli %block, %width : tile<i32>
    %first1 = reshape %first : tile<i32> -> tile<1xi32>
    %firsts = broadcast %first1 : tile<1xi32> -> tile<128xi32>
    %lane = iota : tile<128xi32>
    %index = addi %firsts, %lane : tile<128xi32>
    %n1 = reshape %n : tile<i32> -> tile<1xi32>
    %ns = broadcast %n1 : tile<1xi32> -> tile<128xi32>
    %live = cmpi less_than %index, %ns, signed : tile<128xi32> -> tile<128xi1>
    %zero = constant <f32: 0.0> : tile<128xf32>

    %a1 = reshape %a : tile<ptr<f32>> -> tile<1xptr<f32>>
    %as = broadcast %a1 : tile<1xptr<f32>> -> tile<128xptr<f32>>
    %a_at = offset %as, %index : tile<128xptr<f32>>, tile<128xi32> -> tile<128xptr<f32>>
    %left, %t0 = load_ptr_tko weak %a_at, %live, %zero : tile<128xptr<f32>>, tile<128xi1>, tile<128xf32> -> tile<128xf32>, token

    %b1 = reshape %b : tile<ptr<f32>> -> tile<1xptr<f32>>
    %bs = broadcast %b1 : tile<1xptr<f32>> -> tile<128xptr<f32>>
    %b_at = offset %bs, %index : tile<128xptr<f32>>, tile<128xi32> -> tile<128xptr<f32>>
    %right, %t1 = load_ptr_tko weak %b_at, %live, %zero : tile<128xptr<f32>>, tile<128xi1>, tile<128xf32> -> tile<128xf32>, token

    %sum = addf %left, %right : tile<128xf32>

    %out1 = reshape %out : tile<ptr<f32>> -> tile<1xptr<f32>>
    %outs = broadcast %out1 : tile<1xptr<f32>> -> tile<128xptr<f32>>
    %out_at = offset %outs, %index : tile<128xptr<f32>>, tile<128xi32> -> tile<128xptr<f32>>
    %t2 = store_ptr_tko weak %out_at, %sum, %live : tile<128xptr<f32>>, tile<128xf32>, tile<128xi1> -> token
    return
  }
}
