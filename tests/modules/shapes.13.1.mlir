// Ops that rearrange tiles or fold them.
cuda_tile.module @shapes {
  entry @rearrange(%i: tile<i32>, %p: tile<ptr<f32>>) {
    %lanes = iota : tile<8xi32>
    %rows = reshape %lanes : tile<8xi32> -> tile<1x2x4xi32>
    %cube = broadcast %rows : tile<1x2x4xi32> -> tile<8x2x4xi32>
    %turned = permute %cube [2, 0, 1] : tile<8x2x4xi32> -> tile<4x8x2xi32>
    %twice = cat %rows, %rows dim = 1 : tile<1x2x4xi32>, tile<1x2x4xi32> -> tile<1x4x4xi32>
    %part = extract %cube[%i, %i, %i] : tile<8x2x4xi32> -> tile<2x1x2xi32>
    %pointers = reshape %p : tile<ptr<f32>> -> tile<1xptr<f32>>
  }
  entry @fold() {
    %x = constant <f32: 1.5> : tile<4x8xf32>
    %n = constant <i32: 7> : tile<4x8xi32>
    %best:2 = reduce %x, %n dim=1 identities=[0xFF800000 : f32, -1 : i32]
        : tile<4x8xf32>, tile<4x8xi32> -> tile<4xf32>, tile<4xi32>
        (%x0: tile<f32>, %x1: tile<f32>, %n0: tile<i32>, %n1: tile<i32>) {
      %larger = cmpf greater_than ordered %x0, %x1 : tile<f32> -> tile<i1>
      %value = select %larger, %x0, %x1 : tile<i1>, tile<f32>
      %index = select %larger, %n0, %n1 : tile<i1>, tile<i32>
      yield %value, %index : tile<f32>, tile<i32>
    }
    %flags = constant <i1: true> : tile<8xi1>
    %all = reduce %flags dim=0 identities=[true] : tile<8xi1> -> tile<i1>
        (%a: tile<i1>, %b: tile<i1>) {
      %both = andi %a, %b : tile<i1>
      yield %both : tile<i1>
    }
    %h = constant <bf16: 0.5> : tile<8xbf16>
    %forward = scan %h dim=0 reverse=false identities=[1.0 : bf16] : tile<8xbf16> -> tile<8xbf16>
        (%a: tile<bf16>, %b: tile<bf16>) {
      %product = mulf %a, %b : tile<bf16>
      yield %product : tile<bf16>
    }
    %backward = scan %best#1 dim=0 reverse=true identities=[0 : i32] : tile<4xi32> -> tile<4xi32>
        (%a: tile<i32>, %b: tile<i32>) {
      %sum = addi %a, %b : tile<i32>
      yield %sum : tile<i32>
    }
  }
}
