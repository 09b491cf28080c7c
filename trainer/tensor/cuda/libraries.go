package cuda

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/parsetune/parsetune/analysis/fault"
)

// The releases of CUDA whose libraries will do.
const oldestRelease, newestRelease = 12, 13

// loadToolkit finds cuBLAS and NVRTC, of a release that the driver can run.
var loadToolkit = sync.OnceValue(func() error {
	release, err := loadDriver()
	if err != nil {
		return err
	}
	release = min(release, newestRelease)
	var missing []string
	if err := blas.load("libcublas", "libcublasLt", release); err != nil {
		missing = append(missing, err.Error())
	}
	if err := compiler.load("libnvrtc", "libnvrtc-builtins", release); err != nil {
		missing = append(missing, err.Error())
	}
	if len(missing) > 0 {
		return &fault.Error{Cause: strings.Join(missing, ", and "), Remedy: installToolkit(release)}
	}
	return nil
})

func installToolkit(release int) string {
	packages := "nvidia-cublas nvidia-cuda-nvrtc"
	if release == oldestRelease {
		packages = "nvidia-cublas-cu12 nvidia-cuda-nvrtc-cu12"
	}
	return fmt.Sprintf("run `pip install --upgrade %s` or `conda install -c conda-forge libcublas cuda-nvrtc cuda-version=%d`; "+
		"if CUDA %[2]d is already installed, load its module or add its lib folder to LD_LIBRARY_PATH", packages, release)
}

// load binds the newest release of a library, up to the given one. The system's loader is asked first.
func (l *library) load(name, companion string, newest int) error {
	problem := fmt.Errorf("%s (%s.so.%d) was not found", l.title, name, newest)
	folders := libraryFolders()
	for release := newest; release >= oldestRelease; release-- {
		file := fmt.Sprintf("%s.so.%d", name, release)
		if handle, err := openLibrary(file); err == nil {
			return l.bind(handle)
		}
		for _, path := range matches(folders, file) {
			// Not every package tells the loader to look beside a library for its companion. If the
			// companion is needed and broken, the library itself fails, and says so.
			for _, beside := range matches([]string{filepath.Dir(path)}, fmt.Sprintf("%s.so.%d*", companion, release)) {
				_, _ = openLibrary(beside)
			}
			handle, err := openLibrary(path)
			if err == nil {
				return l.bind(handle)
			}
			problem = fmt.Errorf("%s cannot be loaded: %w", l.title, err)
		}
	}
	return problem
}

// libraryFolders gives patterns for where NVIDIA's installer, conda and pip put libraries, active environments first.
func libraryFolders() (folders []string) {
	var roots []string
	for _, variable := range []string{"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX", "VIRTUAL_ENV"} {
		roots = append(roots, os.Getenv(variable))
	}
	if python, err := exec.LookPath("python3"); err == nil {
		roots = append(roots, filepath.Dir(filepath.Dir(python)))
	}
	roots = append(roots, "/usr/local/cuda*", "/opt/cuda", "/usr/local", "/opt/conda")
	if home, err := os.UserHomeDir(); err == nil {
		for _, root := range []string{".local", ".conda", "miniconda3", "anaconda3", "miniforge3", "micromamba"} {
			roots = append(roots, filepath.Join(home, root), filepath.Join(home, root, "envs/*"))
		}
	}
	for _, root := range roots {
		if filepath.IsAbs(root) { // never code from wherever the user happens to stand
			folders = append(folders, root+"/lib64", root+"/lib", root+"/lib/python3*/*-packages/nvidia/*/lib")
		}
	}
	return folders
}

func matches(folders []string, file string) (paths []string) {
	for _, folder := range folders {
		found, _ := filepath.Glob(filepath.Join(folder, file)) // a folder whose name is no valid pattern has no matches
		paths = append(paths, found...)
	}
	return paths
}
