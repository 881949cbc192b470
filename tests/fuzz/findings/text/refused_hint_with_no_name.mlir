module @m {
  entry @k() optimization_hints = <sm_90 = {"" = 2}> {
  }
}
