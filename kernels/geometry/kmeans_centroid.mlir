// Each centroid moves to the mean of the samples that have its label, or stays if none has. A block
// takes one centroid, and loads only its members.
!run = tile<32xf32>
!lanes = tile<32xi32>
!mask = tile<32xi1>
!pointers = tile<32xptr<f32>>

cuda_tile.module @geometry {
  entry @kmeans_centroid(%data_x: tile<ptr<f32>>, %data_y: tile<ptr<f32>>, %labels: tile<ptr<i32>>,
                         %centroid_x: tile<ptr<f32>>, %centroid_y: tile<ptr<f32>>, %n: tile<i32>) {
    %cluster, %by, %bz = get_tile_block_id : tile<i32>
    %unlabelled = constant <i32: -1> : !lanes
    %cluster1 = reshape %cluster : tile<i32> -> tile<1xi32>
    %clusters = broadcast %cluster1 : tile<1xi32> -> !lanes
    %lane = iota : !lanes
    %n1 = reshape %n : tile<i32> -> tile<1xi32>
    %ends = broadcast %n1 : tile<1xi32> -> !lanes

    %c0 = constant <i32: 0> : tile<i32>
    %c32 = constant <i32: 32> : tile<i32>
    %zeros = constant <f32: 0.0> : !run
    %none = constant <i32: 0> : !lanes
    %xs, %ys, %counts = for %start in (%c0 to %n, step %c32) : tile<i32>
        iter_values(%x_sum = %zeros, %y_sum = %zeros, %seen = %none) -> (!run, !run, !lanes) {
      %start1 = reshape %start : tile<i32> -> tile<1xi32>
      %starts = broadcast %start1 : tile<1xi32> -> !lanes
      %index = addi %starts, %lane : !lanes
      %inside = cmpi less_than %index, %ends, signed : !lanes -> !mask
      %labels1 = reshape %labels : tile<ptr<i32>> -> tile<1xptr<i32>>
      %labels_base = broadcast %labels1 : tile<1xptr<i32>> -> tile<32xptr<i32>>
      %label_at = offset %labels_base, %index : tile<32xptr<i32>>, !lanes -> tile<32xptr<i32>>
      %label, %t0 = load_ptr_tko weak %label_at, %inside, %unlabelled
          : tile<32xptr<i32>>, !mask, !lanes -> !lanes, token
      %is_member = cmpi equal %label, %clusters, signed : !lanes -> !mask

      %data_x1 = reshape %data_x : tile<ptr<f32>> -> tile<1xptr<f32>>
      %data_x_base = broadcast %data_x1 : tile<1xptr<f32>> -> !pointers
      %x_at = offset %data_x_base, %index : !pointers, !lanes -> !pointers
      %data_y1 = reshape %data_y : tile<ptr<f32>> -> tile<1xptr<f32>>
      %data_y_base = broadcast %data_y1 : tile<1xptr<f32>> -> !pointers
      %y_at = offset %data_y_base, %index : !pointers, !lanes -> !pointers
      %x, %t1 = load_ptr_tko weak %x_at, %is_member, %zeros : !pointers, !mask, !run -> !run, token
      %y, %t2 = load_ptr_tko weak %y_at, %is_member, %zeros : !pointers, !mask, !run -> !run, token
      %next_x = addf %x_sum, %x : !run
      %next_y = addf %y_sum, %y : !run
      %one_more = exti %is_member unsigned : !mask -> !lanes
      %next_seen = addi %seen, %one_more : !lanes
      continue %next_x, %next_y, %next_seen : !run, !run, !lanes
    }
    %count = reduce %counts dim=0 identities=[0 : i32] : !lanes -> tile<i32>
      (%p: tile<i32>, %q: tile<i32>) {
        %r = addi %p, %q : tile<i32>
        yield %r : tile<i32>
      }

    %has_members = cmpi not_equal %count, %c0, signed : tile<i32> -> tile<i1>
    if %has_members {
      %x_total = reduce %xs dim=0 identities=[0.0 : f32] : !run -> tile<f32>
        (%p: tile<f32>, %q: tile<f32>) {
          %r = addf %p, %q : tile<f32>
          yield %r : tile<f32>
        }
      %y_total = reduce %ys dim=0 identities=[0.0 : f32] : !run -> tile<f32>
        (%p: tile<f32>, %q: tile<f32>) {
          %r = addf %p, %q : tile<f32>
          yield %r : tile<f32>
        }
      %size = itof %count signed : tile<i32> -> tile<f32>
      %mean_x = divf %x_total, %size : tile<f32>
      %mean_y = divf %y_total, %size : tile<f32>
      %cx_at = offset %centroid_x, %cluster : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
      %cy_at = offset %centroid_y, %cluster : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
      %t3 = store_ptr_tko weak %cx_at, %mean_x : tile<ptr<f32>>, tile<f32> -> token
      %t4 = store_ptr_tko weak %cy_at, %mean_y : tile<ptr<f32>>, tile<f32> -> token
    }
    return
  }
}
