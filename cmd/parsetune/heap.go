package main

import "runtime/debug"

// keepHeapTight is for work whose heap is mostly matrices. They cost the collector nothing to scan, so it can run
// often, where by default it would let garbage grow as large as they are.
func keepHeapTight() { debug.SetGCPercent(10) }
