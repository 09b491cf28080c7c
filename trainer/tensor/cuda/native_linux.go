//go:build (amd64 || arm64) && !android

package cuda

import "github.com/ebitengine/purego"

const supported = true

func openLibrary(path string) (uintptr, error) {
	return purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

func findSymbol(library uintptr, name string) (uintptr, error) { return purego.Dlsym(library, name) }

// call runs a C function whose arguments are all integers or pointers, and returns its status.
//
//go:uintptrescapes
func (f *function) call(args ...uintptr) status {
	result, _, _ := purego.SyscallN(f.address, args...)
	return status(result)
}
