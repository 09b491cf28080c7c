//go:build !linux || android || !(amd64 || arm64)

package cuda

import "errors"

const supported = false

func openLibrary(string) (uintptr, error)         { return 0, errors.ErrUnsupported }
func findSymbol(uintptr, string) (uintptr, error) { return 0, errors.ErrUnsupported }
func (*function) call(...uintptr) status          { panic("cuda: no library can have been loaded") }
