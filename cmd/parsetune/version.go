package main

import "runtime/debug"

// version is what the Go toolchain stamped on this build: a tag, or the commit's time and hash.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
